// The last minutes of one target's metrics, as they came over its socket. Its size is bounded, whatever the
// target sends. Times are CLOCK_MONOTONIC.
#pragma once

#include <deque>
#include <map>
#include <string>

#include "base/os/clock.h"
#include "ipc/live/frame_sample.h"

namespace sightline {

namespace pb::ipc {
class Metrics;
}
struct FrameStatistics;

// Oldest first. Frames that never arrived leave gaps in the numbers and the times.
using FrameSamples = std::deque<FrameSample>;

FrameSamples::const_iterator first_ending_after(const FrameSamples& frames, int64_t time);
// By the same definitions as a capture's.
FrameStatistics statistics_since(const FrameSamples& frames, int64_t time);

struct PassCost {
  std::string name;
  double ms_per_run = 0;
  // Absent while no frame has ended.
  std::optional<double> ms_per_frame;
  std::optional<double> runs_per_frame;
};

class LiveMetrics {
 public:
  static constexpr int64_t kHistory = 120 * os::kSecond;
  // Of all series together. Where submits delimit frames there can be millions in the history's time.
  static constexpr size_t kMostFrames = 120'000;
  static constexpr size_t kMostSeries = 32;

  void add(const pb::ipc::Metrics& metrics, int64_t now);

  bool has_frames() const { return !series_.empty(); }
  std::vector<SeriesKey> series() const;
  // A window's frames rather than submits, and of those the busiest.
  SeriesKey main_series() const { return main_; }
  const FrameSamples& frames(SeriesKey series) const;
  // The latest that the device has reported.
  SharedHeaps heaps(uint32_t device) const;

  // True if frames came once and have stopped, so that the last figures no longer describe the program.
  bool is_stalled(SeriesKey series, int64_t now) const;
  bool is_stalled(int64_t now) const { return is_stalled(main_, now); }
  // The mean per frame over the last second; for the frame rate, frames divided by time; for memory and
  // process figures, the last sample. Nothing once stalled.
  std::optional<double> latest(SeriesKey series, Channel channel, int64_t now) const;
  std::optional<double> latest(Metric metric, int64_t now) const { return latest(main_, {metric}, now); }
  // Of the last second.
  Verdict verdict(SeriesKey series, int64_t now) const;
  // Of the series' device, over the last second or 20 frames. The dearest first.
  std::vector<PassCost> passes(SeriesKey series, int64_t now) const;

 private:
  struct Series {
    FrameSamples frames;
    int64_t last_arrival = 0;
  };
  struct PassTotal {
    std::string name;
    uint32_t device = 0;
    uint32_t count = 0;
    double gpu_ms = 0;
  };
  struct Update {
    int64_t arrival = 0;
    std::map<SeriesKey, size_t> frame_counts;
    std::vector<PassTotal> passes;
  };

  void add_heaps(const pb::ipc::Metrics& metrics);
  void add_frames(const pb::ipc::Metrics& metrics, Update& update);
  void forget_old_frames();
  void choose_main_series();
  void add_passes(const pb::ipc::Metrics& metrics, Update update);

  std::map<SeriesKey, Series> series_;
  SeriesKey main_;
  int64_t newest_end_ = 0;
  std::map<uint32_t, SharedHeaps> heaps_;
  std::deque<Update> updates_;
};

}  // namespace sightline
