#include "capture/timeline/clock_map.h"

#include <algorithm>
#include <cmath>

namespace sightline {

int64_t scale_ticks(int64_t ticks, double ns_per_tick) {
  constexpr auto kLimit = static_cast<double>(kLargestClockTime);
  const double scaled = static_cast<double>(ticks) * ns_per_tick;
  return std::isnan(scaled) ? 0 : std::llround(std::clamp(scaled, -kLimit, kLimit));
}

void ClockMap::add(uint64_t ticks, int64_t nanoseconds) {
  if (ticks > INT64_MAX) return;
  auto after = points_.end();
  if (!points_.empty() && ticks <= points_.back().ticks) {
    after =
        std::partition_point(points_.begin(), points_.end(), [&](const Point& p) { return p.ticks < ticks; });
    if (after->ticks == ticks) return;
    nanoseconds = std::min(nanoseconds, after->nanoseconds);
  }
  if (after != points_.begin()) nanoseconds = std::max(nanoseconds, std::prev(after)->nanoseconds);
  points_.insert(after, {ticks, clamp_clock_time(nanoseconds)});
  if (points_.size() > most_points_) points_.pop_front();
  segment_length_ = 0;
}

void ClockMap::set_rate(double ns_per_tick) {
  if (ns_per_tick > 0 && std::isfinite(ns_per_tick)) rate_ = ns_per_tick;
}

int64_t ClockMap::convert_outside_segment(uint64_t ticks) {
  const auto after =
      std::partition_point(points_.begin(), points_.end(), [&](const Point& p) { return p.ticks <= ticks; });
  if (after == points_.begin() || after == points_.end()) {
    const Point nearest = points_.empty()          ? Point{}
                          : after == points_.end() ? points_.back()
                                                   : points_.front();
    return clamp_clock_time(nearest.nanoseconds +
                            scale_ticks(static_cast<int64_t>(ticks - nearest.ticks), rate_));
  }
  segment_ = *std::prev(after);
  segment_length_ = after->ticks - segment_.ticks;
  segment_rate_ =
      static_cast<double>(after->nanoseconds - segment_.nanoseconds) / static_cast<double>(segment_length_);
  return segment_.nanoseconds +
         static_cast<int64_t>(static_cast<double>(ticks - segment_.ticks) * segment_rate_);
}

}  // namespace sightline
