// Turns any number of frames into at most one column per pixel, so that painting costs by width.
#pragma once

#include <optional>
#include <vector>

#include "ipc/live/live_metrics.h"

namespace sightline::monitor {

// `width` pixels that show the `span_ns` up to `end_ns`.
struct ChartWindow {
  int64_t end_ns = 0;
  int64_t span_ns = 0;
  int width = 0;

  // From 0 to `width`. Pixels are counted from the clock's zero, so that a frame keeps its neighbours as the
  // chart scrolls.
  int x_of(int64_t time) const;
};

// Where no column lies, no frame arrived or the value was not measured.
struct ChartColumn {
  int left = 0;
  int right = 0;
  // Of all the frames that end here, so that a spike in either direction stays visible.
  double low = 0;
  double high = 0;
  // The frame with the lowest frame rate, or the highest of any other value. It points into the frames.
  const FrameSample* worst = nullptr;
};

std::vector<ChartColumn> chart_columns(const FrameSamples& frames, Channel channel,
                                       const ChartWindow& window);

// The value that the axis must hold. It leaves out rare giants, which would flatten everything else.
double axis_range(const std::vector<ChartColumn>& columns);

// A round number, such that `steps` of them hold `largest`.
double axis_step(double largest, int steps);

// Equal bins from 0. The last also holds every longer frame.
struct Histogram {
  double bin_ms = 0;
  std::vector<size_t> counts;
};

// Of the frames that end after `since`. The bins reach somewhat past `usual_ms`.
Histogram frame_time_histogram(const FrameSamples& frames, int64_t since, double usual_ms);

inline bool is_worst_when_low(Metric metric) {
  return metric == Metric::kFps || metric == Metric::kGpuFps || metric == Metric::kGpuClock ||
         metric == Metric::kGpuMemoryClock || metric == Metric::kGpuBudget;
}

}  // namespace sightline::monitor
