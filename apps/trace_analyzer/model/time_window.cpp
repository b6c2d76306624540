#include "trace_analyzer/model/time_window.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace sightline::analyzer {
namespace {

constexpr double kLeastSpan = 100;
constexpr double kMargin = 0.02;
constexpr int64_t kMinorTicks = 5;
// Keeps the arithmetic within int64_t whatever times a damaged capture holds.
constexpr double kLongestCapture = 1e18;

std::string tick_label(const TimeWindow& window, int64_t time, int64_t step) {
  const bool in_first_millisecond = window.visible().end - window.origin() < 1'000'000;
  const auto [unit, symbol] = step >= 100'000'000    ? std::pair(1'000'000'000, " s")
                              : in_first_millisecond ? std::pair(1'000, " µs")
                                                     : std::pair(1'000'000, " ms");
  int decimals = 0;
  for (int64_t resolution = unit; resolution > step; resolution /= 10) ++decimals;
  return fixed_decimal(static_cast<double>(time) / unit, decimals) + symbol;
}

}  // namespace

TimeWindow::TimeWindow(Interval capture, int width)
    : origin_(capture.start),
      length_(std::clamp(static_cast<double>(capture.duration()), kLeastSpan, kLongestCapture)) {
  set_width(width);
  show(capture);
}

double TimeWindow::x_of(int64_t time) const {
  return (static_cast<double>(time - origin_) - start_) / ns_per_pixel();
}

int64_t TimeWindow::time_at(double x) const {
  return origin_ + static_cast<int64_t>(std::ceil(start_ + x * ns_per_pixel()));
}

void TimeWindow::set_width(int width) {
  width_ = std::max(1, width);
}

void TimeWindow::show(Interval time) {
  span_ = clamped_span(static_cast<double>(time.duration()) * (1 + 2 * kMargin));
  centre_on(time.start + time.duration() / 2);
}

bool TimeWindow::restore(Interval time) {
  // The file may have been replaced since, so the times can be anything.
  const auto from_origin = [&](int64_t moment) {
    return static_cast<double>(moment) - static_cast<double>(origin_);
  };
  const double start = from_origin(time.start);
  const double end = from_origin(time.end);
  if (time.start >= time.end || end < 0 || start > length_ || start < -length_ || end > 2 * length_)
    return false;
  span_ = clamped_span(static_cast<double>(time.duration()));
  move_to(static_cast<double>(time.start - origin_));
  return true;
}

void TimeWindow::centre_on(int64_t time) {
  move_to(static_cast<double>(time - origin_) - span_ / 2);
}

void TimeWindow::pan(double pixels) {
  move_to(start_ + pixels * ns_per_pixel());
}

void TimeWindow::zoom(double factor, double anchor_x) {
  const double anchor = start_ + anchor_x * ns_per_pixel();
  span_ = clamped_span(span_ / factor);
  move_to(anchor - anchor_x * ns_per_pixel());
}

double TimeWindow::clamped_span(double span) const {
  return std::min(std::max(span, kLeastSpan), length_ * (1 + 2 * kMargin));
}

void TimeWindow::move_to(double start) {
  const double margin = span_ * kMargin;
  start_ = std::max(-margin, std::min(start, length_ + margin - span_));
}

std::string time_text(const TimeWindow& window, int64_t time) {
  return tick_label(window, time - window.origin(), round_step(window.ns_per_pixel()));
}

int64_t round_step(double least) {
  for (int64_t decade = 1;; decade *= 10) {
    for (const int64_t step : {decade, 2 * decade, 5 * decade}) {
      if (static_cast<double>(step) >= std::min(least, kLongestCapture)) return step;
    }
  }
}

std::vector<RulerTick> ruler_ticks(const TimeWindow& window, int least_spacing) {
  const int64_t step = std::max(kMinorTicks, round_step(window.ns_per_pixel() * least_spacing));
  const int64_t minor_step = step / kMinorTicks;
  const Interval visible = window.visible();
  std::vector<RulerTick> ticks;
  const int64_t first = std::max<int64_t>(0, visible.start - window.origin()) / step * step;
  for (int64_t time = first; time <= visible.end - window.origin(); time += minor_step) {
    ticks.push_back(
        {window.x_of(window.origin() + time), time % step == 0 ? tick_label(window, time, step) : ""});
  }
  return ticks;
}

}  // namespace sightline::analyzer
