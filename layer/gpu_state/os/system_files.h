// The files under /sys and /proc that tell of GPUs.
#pragma once

#include <string>
#include <string_view>

#include "base/result.h"

namespace sightline::layer {

// What goes before /sys and /proc: SIGHTLINE_SYSTEM_ROOT, for a sandbox that has them elsewhere.
std::string gpu_system_root();

std::string pci_directory(const std::string& root, std::string_view address);
// Such as "amdgpu". Empty if it cannot be told.
std::string kernel_driver_of(const std::string& root, std::string_view address);

// Of a file that holds one whole number. An error is a phrase that names the file.
Result<double> read_number_file(const std::string& path);
// Empty if it is no link.
std::string link_target(const std::string& path);

}  // namespace sightline::layer
