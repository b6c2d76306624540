#include "analysis/hitches.h"

#include "analysis/frame_statistics.h"
#include "base/hitch_rule.h"
#include "capture/store/store.h"

namespace sightline {

std::vector<Hitch> find_hitches(std::span<const Frame> frames) {
  std::vector<size_t> places;
  std::vector<double> times;
  for (size_t i = 0; i < frames.size(); ++i) {
    if (!is_ordinary(frames[i])) continue;
    places.push_back(i);
    times.push_back(static_cast<double>(frames[i].cpu.duration()));
  }
  std::vector<Hitch> hitches;
  for (size_t i = 0; i < times.size(); ++i) {
    if (const std::optional<double> median = median_if_hitch(times, i))
      hitches.push_back({places[i], frames[places[i]].number, times[i] / 1e6, *median / 1e6});
  }
  return hitches;
}

std::vector<Hitch> find_hitches(const Store& store) {
  const Track* track = store.main_frames();
  return track == nullptr ? std::vector<Hitch>{} : find_hitches(track->frames);
}

}  // namespace sightline
