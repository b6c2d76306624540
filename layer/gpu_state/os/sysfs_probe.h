#pragma once

#include "layer/gpu_state/probe.h"

namespace sightline::layer {

// Null unless the kernel's driver is amdgpu, i915 or xe. It only reads, and keeps no file open.
std::unique_ptr<GpuProbe> open_sysfs_probe(const std::string& root, const std::string& pci_address);

}  // namespace sightline::layer
