#include "monitor/live/chart_columns.h"

#include <algorithm>
#include <cmath>

namespace sightline::monitor {

int ChartWindow::x_of(int64_t time) const {
  const int64_t pixel_ns = span_ns / width;
  return static_cast<int>(std::clamp<int64_t>(time / pixel_ns - end_ns / pixel_ns + width, 0, width));
}

std::vector<ChartColumn> chart_columns(const FrameSamples& frames, Channel channel,
                                       const ChartWindow& window) {
  std::vector<ChartColumn> columns;
  if (window.width <= 0) return columns;
  const bool low_is_worse = is_worst_when_low(channel.metric);
  for (auto frame = first_ending_after(frames, window.end_ns - window.span_ns); frame != frames.end();
       ++frame) {
    const std::optional<double> value = frame->value(channel);
    const int right = window.x_of(frame->end_ns());
    if (!value || right == 0) continue;
    if (columns.empty() || columns.back().right != right) {
      const int earliest = columns.empty() ? 0 : columns.back().right;
      // Rounding must not open a gap between a frame and the next.
      const bool follows = !columns.empty() && frame != frames.begin() && std::prev(frame)->value(channel) &&
                           std::prev(frame)->number() + 1 == frame->number();
      const int left = follows ? earliest : std::clamp(window.x_of(frame->start_ns()), earliest, right - 1);
      columns.push_back({left, right, *value, *value, &*frame});
      continue;
    }
    ChartColumn& column = columns.back();
    if (low_is_worse ? *value < column.low : *value > column.high) column.worst = &*frame;
    column.low = std::min(column.low, *value);
    column.high = std::max(column.high, *value);
  }
  return columns;
}

double axis_range(const std::vector<ChartColumn>& columns) {
  constexpr double kRoomAboveUsual = 3;
  if (columns.empty()) return 0;
  std::vector<double> heights;
  heights.reserve(columns.size());
  for (const ChartColumn& column : columns) heights.push_back(column.high);
  const auto usual = heights.begin() + static_cast<ptrdiff_t>(heights.size() * 19 / 20);
  std::nth_element(heights.begin(), usual, heights.end());
  const double largest = *std::max_element(usual, heights.end());
  return *usual > 0 ? std::min(largest, kRoomAboveUsual * *usual) : largest;
}

double axis_step(double largest, int steps) {
  const double needed = std::max(largest / steps, 1e-3);
  const double decade = std::pow(10.0, std::floor(std::log10(needed)));
  for (const double factor : {1.0, 2.0, 5.0}) {
    if (decade * factor >= needed) return decade * factor;
  }
  return decade * 10;
}

Histogram frame_time_histogram(const FrameSamples& frames, int64_t since, double usual_ms) {
  constexpr int kMostBins = 80;
  const double reach = usual_ms * 1.3;
  Histogram histogram{.bin_ms = axis_step(reach, kMostBins)};
  histogram.counts.resize(static_cast<size_t>(reach / histogram.bin_ms) + 2);
  for (auto frame = first_ending_after(frames, since); frame != frames.end(); ++frame) {
    const auto bin = static_cast<size_t>(*frame->value(Metric::kFrameTime) / histogram.bin_ms);
    ++histogram.counts[std::min(bin, histogram.counts.size() - 1)];
  }
  return histogram;
}

}  // namespace sightline::monitor
