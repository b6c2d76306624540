// The layer's part in a replayable launch. GFXReconstruct sits above it, and writes one file from the first
// instance until the last has gone. Left alone, it would give every process of a launch the same file.
#pragma once

#include <vector>

#include "capture/metadata.wire.h"

namespace sightline::layer {

// The loader calls into us before it has any layer create an instance, which is when GFXReconstruct reads the
// name.
void name_next_api_recording() noexcept;
// After each try to create an instance, and each destruction of one.
void count_recorded_instances(int change) noexcept;
// A recording without a device is only of a program's look at its GPUs, and is removed.
void keep_api_recording() noexcept;

// For each capture: where its recording is, or that it is a replay.
std::vector<meta::Fact> api_recording_facts();
// Under a replay, the window whose frames count. Otherwise 0.
uint32_t replayed_window();

}  // namespace sightline::layer
