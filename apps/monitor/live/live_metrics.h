// The last seconds of one target's metrics, as they came over its socket. Times are CLOCK_MONOTONIC.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/os/clock.h"

namespace sightline::pb::ipc {
class Metrics;
}

namespace sightline::monitor {

struct FrameSample {
  uint64_t number = 0;
  int64_t end_ns = 0;
  double frame_ms = 0;
  std::optional<double> cpu_busy_ms;
  std::optional<double> gpu_busy_ms;
  std::optional<double> draws;
  std::optional<double> dispatches;

  // GPU work can overlap the next frame's, and so take longer than its frame.
  double longest_ms() const { return std::max(frame_ms, gpu_busy_ms.value_or(0)); }
  bool operator==(const FrameSample&) const = default;
};

// Means over the last second of frames. What was not measured is absent.
struct CurrentMetrics {
  std::optional<double> fps;
  std::optional<double> frame_ms;
  std::optional<double> cpu_busy_ms;
  std::optional<double> gpu_busy_ms;
  std::optional<double> draws;
  std::optional<double> dispatches;
};

struct PassCost {
  std::string name;
  double ms_per_run = 0;
  std::optional<double> ms_per_frame;
  std::optional<double> runs_per_frame;
};

class LiveMetrics {
 public:
  static constexpr int64_t kHistory = 10 * os::kSecond;

  void add(const pb::ipc::Metrics& metrics, int64_t now);

  // Those of the main series, oldest first: a window's rather than submits, and of those the busiest.
  const std::deque<FrameSample>& frames() const;
  bool has_frames() const { return main_.has_value(); }
  bool submits_delimit_frames() const { return main_ && main_->second == 0; }
  // True if frames came once and have stopped, so that the last figures no longer describe the program.
  bool is_stalled(int64_t now) const;
  CurrentMetrics current(int64_t now) const;
  // The dearest first.
  std::vector<PassCost> passes(int64_t now) const;

 private:
  // A device and a window.
  using SeriesKey = std::pair<uint32_t, uint32_t>;
  struct PassTotal {
    std::string name;
    uint32_t count = 0;
    double gpu_ms = 0;
  };
  struct Update {
    int64_t arrival = 0;
    size_t main_frames = 0;
    std::vector<PassTotal> passes;
  };

  void add_frames(const pb::ipc::Metrics& metrics);
  void choose_main_series();
  void add_passes(const pb::ipc::Metrics& metrics, int64_t now);

  std::map<SeriesKey, std::deque<FrameSample>> series_;
  std::optional<SeriesKey> main_;
  int64_t newest_end_ = 0;
  int64_t last_frame_arrival_ = 0;
  std::deque<Update> updates_;
};

}  // namespace sightline::monitor
