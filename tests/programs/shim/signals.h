// What a scenario passes through the layer under test for the shim to see.
#pragma once

#include <vulkan/vulkan.h>

namespace sightline::shim {

// In the block of extension 9999, which does not exist.
constexpr auto kUnknownStructureType = static_cast<VkStructureType>(1'009'998'000);
// Inserted on a queue, it makes the device fail from then on.
constexpr const char* kLoseDeviceLabel = "shim: lose the device";

}  // namespace sightline::shim
