// What chosen frames spent their time on, by name.
#pragma once

#include <span>
#include <vector>

#include "analysis/slice_roles.h"

namespace sightline {

// The slices of one name on one track.
struct Cost {
  NameId name = 0;
  uint32_t count = 0;
  int64_t ns = 0;
  // The greatest part, which is also where the track is noted.
  SliceRef longest;
  int64_t longest_ns = -1;
};

struct FrameCosts {
  // The thread whose call began the frame.
  std::optional<TrackId> thread;
  // The parts that lie in the frame, of every thread's slices. Those that outlast it at both ends are left
  // out: a main loop explains nothing.
  std::vector<Cost> on_threads;
  // The passes and labels that the frame submitted, whenever they ran.
  std::vector<Cost> on_gpu;
};

// For each of `places`, which are ascending places among the track's frames. It visits no other frames'
// slices, except GPU work that runs at the same time as theirs.
std::vector<FrameCosts> costs_of_frames(const Store& store, const Track& frames,
                                        std::span<const size_t> places, std::span<const Role> roles);

}  // namespace sightline
