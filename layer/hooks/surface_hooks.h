#pragma once

#include <vulkan/vulkan_core.h>

#include <string_view>

namespace sightline::layer {

// The hooks that learn the program's windows. Null for any other command.
PFN_vkVoidFunction surface_hook(std::string_view name);

}  // namespace sightline::layer
