// A process that wears the layer, whoever started it.
#pragma once

#include "ipc/live/live_metrics.h"
#include "ipc/target_client.h"
#include "monitor/model/news.h"
#include "monitor/model/stopping.h"

namespace sightline::monitor {

class Target {
 public:
  Target(TargetClient client, int64_t now);

  void poll(int64_t now, News& news);

  const TargetClient& client() const { return client_; }
  const LiveMetrics& metrics() const { return metrics_; }
  const std::string& id() const { return client_.address().socket_path; }
  uint32_t pid() const { return client_.address().pid; }
  std::string name() const;
  const std::string& launch_token() const { return client_.hello().launch_token(); }
  // Once it has said who it is, or has had time to: it may be stopped.
  bool is_listed() const;
  bool is_alive() const { return client_.is_open(); }
  bool is_capturing() const { return is_alive() && client_.is_capturing(); }
  // Stands still once the process has gone, so that its last seconds stay in view.
  int64_t clock() const { return clock_; }
  int64_t time_without_frames() const { return clock_ - last_frames_at_; }
  // Unknown for a capture that began before we connected.
  std::optional<int64_t> recording_since() const { return recording_since_; }
  // That of the running capture, else of whichever changed last.
  const pb::ipc::CaptureStatus& latest_status() const;

  void start_capture(const pb::ipc::StartCapture& capture);
  void stop_capture();
  // Sends only what the user has changed, so that a HUD mode chosen by key survives a new trigger.
  void configure(const Options& launched_with, const Options& wanted);

  const Stopping& stopping() const { return stopping_; }
  void stop();
  void kill() const;

 private:
  void note_capture(const pb::ipc::CaptureStatus& status, News& news);
  void await_reply();

  TargetClient client_;
  LiveMetrics metrics_;
  int64_t clock_;
  int64_t last_frames_at_;
  bool has_capture_status_ = false;
  bool flight_is_latest_ = false;
  std::optional<int64_t> recording_since_;
  // When the request that still lacks its reply was sent.
  std::optional<int64_t> asked_at_;
  std::optional<Options> configured_;
  Stopping stopping_;
};

}  // namespace sightline::monitor
