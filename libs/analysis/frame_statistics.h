#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "capture/timeline/timeline_sink.h"

namespace sightline {

// The figures leave out the start-up frame and cut frames, and are absent where nothing was measured.
struct FrameStatistics {
  // Every frame, including those left out of the figures.
  size_t count = 0;
  // The frames that the figures are about.
  size_t measured = 0;
  std::optional<double> avg_fps;
  // By nearest rank, so each is the time of a real frame.
  std::optional<double> p50_ms;
  std::optional<double> p95_ms;
  std::optional<double> p99_ms;
  std::optional<double> max_ms;
  // The rate of the slowest hundredth of the frames, rounded up to whole frames.
  std::optional<double> low_1pct_fps;
  std::optional<double> mean_cpu_busy_ms;
  std::optional<double> mean_gpu_busy_ms;
  // Whoever shows the figures of a sampled log must show kSampledLogNote with them.
  bool sampled = false;
};

constexpr std::string_view kSampledLogNote =
    "Sampled log: it holds only some of the frames, so percentiles, lows and hitches can miss spikes.";

// The frames of one window or swapchain.
struct FrameSeries {
  TrackId track = 0;
  FrameStatistics statistics;
  size_t hitch_count = 0;
};

// The mean of the times that were measured.
class MeanTime {
 public:
  void add(std::optional<int64_t> nanoseconds) {
    total_ += static_cast<double>(nanoseconds.value_or(0));
    count_ += nanoseconds ? 1 : 0;
  }
  size_t count() const { return count_; }
  std::optional<double> ms() const {
    return count_ != 0 ? std::optional(total_ / static_cast<double>(count_) / 1e6) : std::nullopt;
  }

 private:
  double total_ = 0;
  size_t count_ = 0;
};

// A whole frame after start-up that no frame capture slowed.
inline bool is_ordinary(const Frame& frame) {
  return frame.counts_in_statistics() && !frame.disturbed;
}

class Store;
struct Track;

// How many of `count` make up `percent` of them, rounded up: the nearest rank of a percentile.
constexpr size_t share_of(size_t count, size_t percent) {
  return (count * percent + 99) / 100;
}

FrameStatistics frame_statistics(std::span<const Frame> frames);
// Of the store's main frames.
FrameStatistics frame_statistics(const Store& store);
// Of all its frames, or those that lie wholly in the range.
FrameStatistics frame_statistics(const Track& track, std::optional<Interval> range = std::nullopt);
// Those that lie wholly in the range.
std::span<const Frame> frames_in(const Track& track, Interval range);
std::vector<FrameSeries> frame_series(const Store& store);

}  // namespace sightline
