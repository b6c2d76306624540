#pragma once

#include "layer/gpu_state/probe.h"

namespace sightline::layer {

// NVML is initialized for as long as the probe lives. It counts its users, so the program may use it too.
OpenedProbe open_nvml_probe(const GpuIdentity& gpu);

}  // namespace sightline::layer
