#pragma once

#include "harness/device.h"

namespace sightline::harness {

enum class Shader : uint8_t { kPointVertex, kPointMesh, kOneFragment, kCountCompute, kCountRays };

// The device owns the module.
VkPipelineShaderStageCreateInfo shader_stage(Device& device, Shader shader);

}  // namespace sightline::harness
