#include "monitor/live/chart_columns.h"

#include <algorithm>
#include <cmath>

namespace sightline::monitor {

std::vector<ChartColumn> chart_columns(const std::deque<FrameSample>& frames, int64_t end_ns, int width) {
  std::vector<ChartColumn> columns;
  if (width <= 0) return columns;
  // Pixels are counted from the clock's zero, so that a frame keeps its neighbours as the chart scrolls.
  const int64_t pixel_ns = LiveMetrics::kHistory / width;
  const auto x_of = [&](int64_t time) {
    return static_cast<int>(std::clamp<int64_t>(time / pixel_ns - end_ns / pixel_ns + width, 0, width));
  };
  for (const FrameSample& frame : frames) {
    const int right = x_of(frame.end_ns);
    if (right == 0) continue;
    if (!columns.empty() && columns.back().right == right) {
      if (frame.frame_ms > columns.back().frame.frame_ms) columns.back().frame = frame;
      continue;
    }
    const int left = x_of(frame.end_ns - std::llround(frame.frame_ms * os::kMillisecond));
    const int earliest = columns.empty() ? 0 : columns.back().right;
    columns.push_back({std::clamp(left, earliest, right - 1), right, frame});
  }
  return columns;
}

double axis_range(const std::vector<ChartColumn>& columns) {
  constexpr double kRoomAboveUsual = 3;
  if (columns.empty()) return 0;
  std::vector<double> heights;
  heights.reserve(columns.size());
  for (const ChartColumn& column : columns) heights.push_back(column.frame.longest_ms());
  std::sort(heights.begin(), heights.end());
  return std::min(heights.back(), kRoomAboveUsual * heights[heights.size() * 19 / 20]);
}

double axis_step(double largest_ms, int steps) {
  const double needed = std::max(largest_ms / steps, 1e-3);
  const double decade = std::pow(10.0, std::floor(std::log10(needed)));
  for (const double factor : {1.0, 2.0, 5.0}) {
    if (decade * factor >= needed) return decade * factor;
  }
  return decade * 10;
}

}  // namespace sightline::monitor
