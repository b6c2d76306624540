#pragma once

#include <optional>
#include <span>

#include "capture/timeline/frame.h"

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
};

class Store;

FrameStatistics frame_statistics(std::span<const Frame> frames);
// Of the store's main frames.
FrameStatistics frame_statistics(const Store& store);

}  // namespace sightline
