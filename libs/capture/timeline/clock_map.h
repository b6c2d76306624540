#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>

namespace sightline {

// A store's times stay within this of zero whatever a file says, so that a difference cannot overflow. Traces
// that count from 1970 fit until 2096.
constexpr int64_t kLargestTime = 4'000'000'000'000'000'000;
// The same for clocks, which count from boot: 36 years. Sums of a few cannot overflow.
constexpr int64_t kLargestClockTime = int64_t{1} << 60;

inline int64_t clamp_time(int64_t nanoseconds) {
  return std::clamp(nanoseconds, -kLargestTime, kLargestTime);
}

inline int64_t clamp_clock_time(int64_t nanoseconds) {
  return std::clamp(nanoseconds, -kLargestClockTime, kLargestClockTime);
}

int64_t scale_ticks(int64_t ticks, double ns_per_tick);

// Turns ticks into nanoseconds, in straight lines between known points. It never runs backwards, so slices
// keep their order and nesting.
class ClockMap {
 public:
  // Beyond `most_points` the oldest are forgotten.
  explicit ClockMap(size_t most_points) : most_points_(most_points) {}

  // A point that would make the map run backwards is moved or ignored.
  void add(uint64_t ticks, int64_t nanoseconds);
  // Used before the first point and after the last.
  void set_rate(double ns_per_tick);
  double rate() const { return rate_; }
  bool empty() const { return points_.empty(); }

  int64_t convert(uint64_t ticks) {
    const uint64_t offset = ticks - segment_.ticks;
    if (offset >= segment_length_) return convert_outside_segment(ticks);
    return segment_.nanoseconds +
           static_cast<int64_t>(static_cast<double>(static_cast<int64_t>(offset)) * segment_rate_);
  }

 private:
  struct Point {
    uint64_t ticks;
    int64_t nanoseconds;
  };

  int64_t convert_outside_segment(uint64_t ticks);

  size_t most_points_;
  std::deque<Point> points_;
  double rate_ = 1;
  // The last segment used: most conversions fall into it again.
  Point segment_{};
  uint64_t segment_length_ = 0;
  double segment_rate_ = 0;
};

}  // namespace sightline
