#pragma once

#include <string>
#include <vector>

#include "capture/timeline/frame.h"

namespace sightline::analyzer {

// The stretch of a capture that is spread over a row of pixels. It never leaves the capture.
class TimeWindow {
 public:
  TimeWindow() = default;
  // Shows all of the capture.
  TimeWindow(Interval capture, int width);

  int width() const { return width_; }
  double ns_per_pixel() const { return span_ / width_; }
  // The capture's start, from which the times that a person reads are counted.
  int64_t origin() const { return origin_; }
  Interval visible() const { return {time_at(0), time_at(width_)}; }
  double x_of(int64_t time) const;
  // The first whole nanosecond at or after `x`.
  int64_t time_at(double x) const;

  // The same stretch of time stays in view.
  void set_width(int width);
  // Leaves a small margin on each side.
  void show(Interval time);
  // With no margin, as visible() gave it. False if that has nothing to do with this capture.
  bool restore(Interval time);
  void centre_on(int64_t time);
  void pan(double pixels);
  // A factor above 1 zooms in. The time under `anchor_x` stays where it is.
  void zoom(double factor, double anchor_x);

 private:
  double clamped_span(double span) const;
  void move_to(double start);

  int64_t origin_ = 0;
  // These count from the origin: a double holds that to a fraction of a nanosecond, but not a clock's
  // reading.
  double length_ = 1;
  double start_ = 0;
  double span_ = 1;
  int width_ = 1;
};

struct RulerTick {
  double x = 0;
  // Empty on a minor tick.
  std::string label;
};

// Labelled ticks fall on round times, at least `least_spacing` pixels apart.
std::vector<RulerTick> ruler_ticks(const TimeWindow& window, int least_spacing);

// From the capture's start, as finely as a pixel tells it.
std::string time_text(const TimeWindow& window, int64_t time);

// The least of 1, 2, 5, 10, 20, 50... that is not below `least`.
int64_t round_step(double least);

}  // namespace sightline::analyzer
