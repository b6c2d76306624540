// Defined in the code that scripts/generate_layer_hooks.py makes.
#pragma once

#include <vulkan/vulkan_core.h>

#include <span>
#include <string_view>

namespace sightline::layer {

struct DeviceHook {
  // Ends with a zero byte.
  std::string_view name;
  PFN_vkVoidFunction hook;
  // Of its member in DeviceTable.
  size_t offset;
  // Otherwise it only serves to time the call, when the launch asks for all calls.
  bool always_needed;
  // Separated by commas.
  std::string_view argument_names;
  uint32_t signed_arguments;
};

// Sorted by name, and indexed by Function.
std::span<const DeviceHook> device_hooks();

// 0 for a struct that these headers do not know.
size_t size_of_device_chain_struct(VkStructureType type);

}  // namespace sightline::layer
