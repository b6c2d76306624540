#pragma once

#include <string>

#include "layer/gpu_state/probe.h"

namespace sightline::layer {

// Where the kernel keeps an Intel GPU's counters from ordinary users: a sentence with the command that
// unlocks them. Otherwise empty.
std::string how_to_unlock_counters(const GpuIdentity& gpu);

}  // namespace sightline::layer
