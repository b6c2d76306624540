// The "directed" scenario under the layer, with a client connected to it.
#pragma once

#include <functional>

#include "ipc/target_client.h"
#include "layer/rig.h"

namespace sightline::test {

class DirectedRun {
 public:
  // Throws if the program does not start or cannot be reached.
  explicit DirectedRun(const Environment& environment);

  Child& program() { return program_; }
  TargetClient& client() { return *client_; }
  const std::vector<pb::ipc::FrameMetrics>& frames() const { return frames_; }
  const pb::ipc::Metrics& latest_metrics() const { return latest_metrics_; }
  // Those that were saved or failed.
  const std::vector<pb::ipc::CaptureStatus>& captures() const { return captures_; }

  // Each takes events meanwhile.
  [[nodiscard]] bool wait_until(const std::function<bool()>& done);
  [[nodiscard]] bool wait_for_frames(size_t count);
  [[nodiscard]] bool wait_for_captures(size_t total);
  // Has the program make one frame of 50 draws, and returns its number.
  uint64_t mark(std::string_view order = "m");
  // Each returns the reply's error.
  std::string start_capture(pb::ipc::CaptureKind kind);
  std::string configure(const Environment& settings);

 private:
  std::string reply_to(uint64_t request);

  Child program_;
  std::optional<TargetClient> client_;
  std::vector<pb::ipc::FrameMetrics> frames_;
  pb::ipc::Metrics latest_metrics_;
  std::vector<pb::ipc::CaptureStatus> captures_;
  std::map<uint64_t, std::string> replies_;
  size_t marks_ = 0;
};

// The frames are numbered without a gap or a repeat, and each has its submit, batch, label and pass once.
void expect_unbroken(const Store& store);
std::string fact_of(const Store& store, std::string_view key);

}  // namespace sightline::test
