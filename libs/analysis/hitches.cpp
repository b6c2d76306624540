#include "analysis/hitches.h"

#include <algorithm>
#include <array>

#include "capture/store/store.h"

namespace sightline {
namespace {

constexpr size_t kWindow = 19;
constexpr double kLeastRatio = 1.5;
constexpr double kLeastExcessNanoseconds = 4e6;

double median_around(std::span<const double> times, size_t centre) {
  const size_t size = std::min(kWindow, times.size());
  const size_t first = std::min(centre - std::min(centre, kWindow / 2), times.size() - size);
  std::array<double, kWindow> window{};
  std::partial_sort_copy(times.data() + first, times.data() + first + size, window.begin(), window.end());
  return (window[(size - 1) / 2] + window[size / 2]) / 2;
}

}  // namespace

std::vector<Hitch> find_hitches(std::span<const Frame> frames) {
  std::vector<size_t> places;
  std::vector<double> times;
  for (size_t i = 0; i < frames.size(); ++i) {
    if (!frames[i].counts_in_statistics()) continue;
    places.push_back(i);
    times.push_back(static_cast<double>(frames[i].cpu.duration()));
  }
  std::vector<Hitch> hitches;
  for (size_t i = 0; i < times.size(); ++i) {
    if (times[i] < kLeastExcessNanoseconds) continue;
    const double median = median_around(times, i);
    if (times[i] >= kLeastRatio * median && times[i] - median >= kLeastExcessNanoseconds) {
      hitches.push_back({places[i], frames[places[i]].number, times[i] / 1e6, median / 1e6});
    }
  }
  return hitches;
}

std::vector<Hitch> find_hitches(const Store& store) {
  const Track* track = store.main_frames();
  return track == nullptr ? std::vector<Hitch>{} : find_hitches(track->frames);
}

}  // namespace sightline
