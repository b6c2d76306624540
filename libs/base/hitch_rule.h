// What a hitch is, for a saved capture and a running program alike.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <span>

namespace sightline {

constexpr size_t kHitchWindow = 19;

// If the frame at `centre` takes at least 1.5 times, and 4 ms more than, the median of the 19 around it: that
// median. Near either end the 19 are the first or the last. Times are in nanoseconds.
inline std::optional<double> median_if_hitch(std::span<const double> times, size_t centre) {
  constexpr double kLeastRatio = 1.5;
  constexpr double kLeastExcess = 4e6;
  if (times[centre] < kLeastExcess) return std::nullopt;
  const size_t size = std::min(kHitchWindow, times.size());
  const size_t first = std::min(centre - std::min(centre, kHitchWindow / 2), times.size() - size);
  std::array<double, kHitchWindow> window{};
  std::partial_sort_copy(times.data() + first, times.data() + first + size, window.begin(), window.end());
  const double median = (window[(size - 1) / 2] + window[size / 2]) / 2;
  if (times[centre] < kLeastRatio * median || times[centre] - median < kLeastExcess) return std::nullopt;
  return median;
}

}  // namespace sightline
