// What a store holds at most. docs/capture-format.md states the same figures.
#pragma once

#include <cstdint>

namespace sightline::limits {

constexpr uint64_t kSlices = 2'000'000'000;
constexpr uint32_t kTracks = 1'000'000;
// Within one track.
constexpr uint32_t kNestingDepth = 100'000;
constexpr uint32_t kLanes = 100'000;

}  // namespace sightline::limits
