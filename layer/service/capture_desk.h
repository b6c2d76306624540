// Where every wish for a capture ends up: from a key, a client, a trigger or a lost device. It numbers the
// captures and tells of their changes. It belongs to the service thread while that runs.
#pragma once

#include "layer/service/capture_session.h"
#include "layer/service/flight_recorder.h"
#include "layer/service/trigger_watch.h"

namespace sightline::layer {

class CaptureDesk {
 public:
  CaptureDesk(const Settings& settings, DeviceList& devices, FrameGate& gate);

  CaptureSession& session() { return session_; }
  FlightRecorder& flight() { return flight_; }
  TriggerWatch& triggers() { return triggers_; }

  // Gives the capture's number.
  Result<uint64_t> start(const wire::StartCapture& request);
  void press(KeyAction action);
  void add_frames(const std::vector<wire::FrameMetrics>& frames, bool are_last);
  // Returns how soon to call again, if at all.
  std::optional<int64_t> work();
  void save_device_loss();

  // The running capture, else the latest.
  const wire::CaptureStatus& status() const { return session_.is_active() ? session_.status() : latest_; }
  std::vector<wire::CaptureStatus> take_status_changes();
  // A trigger with `quit` has saved its last file.
  bool take_wish_to_quit() { return std::exchange(wishes_to_quit_, false); }

 private:
  Result<uint64_t> save_flight_now(const FlightOccasion& occasion, const std::string& path = {});
  void fire(const TriggerWatch::Firing& firing, bool is_ending);
  void conclude_trigger(uint64_t id, bool saved);
  void collect_session_changes();
  void add_change(const wire::CaptureStatus& status);

  const Settings& settings_;
  CaptureSession session_;
  FlightRecorder flight_;
  TriggerWatch triggers_;
  // The trigger whose capture the session is taking, or 0.
  uint64_t running_trigger_ = 0;
  bool wishes_to_quit_ = false;
  wire::CaptureStatus latest_;
  std::vector<wire::CaptureStatus> changes_;
};

}  // namespace sightline::layer
