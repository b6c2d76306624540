// A process that wears the layer, whoever started it.
#pragma once

#include "ipc/live/live_metrics.h"
#include "ipc/target_client.h"
#include "monitor/model/news.h"

namespace sightline::monitor {

class Target {
 public:
  explicit Target(TargetClient client);

  void poll(int64_t now, News& news);

  const TargetClient& client() const { return client_; }
  const LiveMetrics& metrics() const { return metrics_; }
  bool is_alive() const { return client_.is_open(); }
  bool is_capturing() const { return is_alive() && client_.is_capturing(); }
  // Stands still once the process has gone, so that its last seconds stay in view.
  int64_t clock() const { return clock_; }
  // Unknown for a capture that began before we connected.
  std::optional<int64_t> recording_since() const { return recording_since_; }

  // Ends the running capture, else starts one of the kind that the process was launched for.
  void toggle_capture();

 private:
  void note_capture(const pb::ipc::CaptureStatus& status, News& news);

  TargetClient client_;
  LiveMetrics metrics_;
  int64_t clock_ = 0;
  bool has_capture_status_ = false;
  std::optional<int64_t> recording_since_;
  // When the request that still lacks its reply was sent.
  std::optional<int64_t> asked_at_;
};

}  // namespace sightline::monitor
