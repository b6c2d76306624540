#include "analysis/hitch_causes.h"

#include <algorithm>
#include <cmath>

#include "analysis/frame_statistics.h"
#include "analysis/hitch_explainer.h"

namespace sightline {
namespace {

constexpr std::string_view kCauseNames[] = {"not_measured", "several",     "compile", "allocation",
                                            "gpu_pass",     "gpu_work",    "wait",    "task",
                                            "call",         "descheduled", "sleep",   "cpu"};
constexpr size_t kNeighboursEachSide = 4;
constexpr size_t kNeighbourReach = 9;
constexpr size_t kFramesInFlight = 4;

// The nearest ordinary frames that are no hitches.
std::vector<size_t> neighbours_of(size_t place, std::span<const Frame> frames,
                                  const std::vector<bool>& is_hitch) {
  std::vector<size_t> found;
  for (const bool after : {false, true}) {
    const size_t room = std::min(kNeighbourReach, after ? frames.size() - 1 - place : place);
    for (size_t step = 1, taken = 0; step <= room && taken < kNeighboursEachSide; ++step) {
      const size_t other = after ? place + step : place - step;
      if (is_hitch[other] || !is_ordinary(frames[other])) continue;
      found.push_back(other);
      ++taken;
    }
  }
  return found;
}

}  // namespace

std::string_view name_of(HitchCause::Kind kind) {
  return kCauseNames[static_cast<size_t>(kind)];
}

std::vector<HitchCause> explain_hitches(const Store& store, const Track& frames,
                                        std::span<const Hitch> hitches) {
  if (hitches.empty()) return {};
  std::vector<bool> is_hitch(frames.frames.size());
  for (const Hitch& hitch : hitches) is_hitch[hitch.index] = true;
  const auto first_in_flight = [](const Hitch& hitch) {
    return hitch.index - std::min(hitch.index, kFramesInFlight);
  };
  std::vector<bool> is_needed(is_hitch.size());
  for (const Hitch& hitch : hitches) {
    for (const size_t place : neighbours_of(hitch.index, frames.frames, is_hitch)) is_needed[place] = true;
    for (size_t place = first_in_flight(hitch); place <= hitch.index; ++place) is_needed[place] = true;
  }
  std::vector<size_t> places;
  for (size_t place = 0; place < is_needed.size(); ++place) {
    if (is_needed[place]) places.push_back(place);
  }
  const std::vector<Role> roles = roles_of_names(store);
  const std::vector<FrameCosts> costs = costs_of_frames(store, frames, places, roles);
  const auto costed = [&](size_t place) {
    return CostedFrame{&frames.frames[place],
                       &costs[std::lower_bound(places.begin(), places.end(), place) - places.begin()]};
  };
  const CoreWaits core_waits(store, frames.info.process);
  std::vector<HitchCause> causes;
  for (const Hitch& hitch : hitches) {
    Neighbourhood around{costed(hitch.index)};
    for (const size_t place : neighbours_of(hitch.index, frames.frames, is_hitch))
      around.neighbours.push_back(costed(place));
    std::vector<CostedFrame> recent;
    for (size_t place = first_in_flight(hitch); place <= hitch.index; ++place)
      recent.push_back(costed(place));
    causes.push_back(
        explain_hitch(store, roles, core_waits,
                      {std::move(around), std::move(recent), std::llround(hitch.median_ms * 1e6)}));
  }
  return causes;
}

}  // namespace sightline
