// Turns any number of frames into at most one column per pixel, so that painting costs by width.
#pragma once

#include <deque>
#include <vector>

#include "monitor/live/live_metrics.h"

namespace sightline::monitor {

struct ChartColumn {
  // In pixels from the chart's left edge.
  int left = 0;
  int right = 0;
  // The slowest of the frames that end here, so that a hitch stays visible.
  FrameSample frame;

  bool operator==(const ChartColumn&) const = default;
};

// The chart is `width` pixels wide and shows LiveMetrics::kHistory up to `end_ns`.
std::vector<ChartColumn> chart_columns(const std::deque<FrameSample>& frames, int64_t end_ns, int width);

// The time that the axis must hold. It leaves out rare giants, which would flatten everything else.
double axis_range(const std::vector<ChartColumn>& columns);

// A round number of milliseconds, such that `steps` of them hold `largest_ms`.
double axis_step(double largest_ms, int steps);

}  // namespace sightline::monitor
