// Reads a graphics pipeline's create info. Vulkan ignores many of its pointers in one case or another, and
// programs leave those dangling, so each is followed only where it is sure to be valid.
#pragma once

#include "layer/pipelines/pipeline_record.h"
#include "layer/pipelines/state_list.h"

namespace sightline::layer {

// Of the chained flags, if there are any, since those replace the info's own.
uint64_t pipeline_flags(const void* chain, VkPipelineCreateFlags own);
std::span<const VkPipeline> libraries_of(const VkGraphicsPipelineCreateInfo& info);
std::span<const VkPipelineShaderStageCreateInfo> stages_of(const VkGraphicsPipelineCreateInfo& info);
// False for one that only links libraries.
bool defines_state(const VkGraphicsPipelineCreateInfo& info);
// The record has its stages, libraries and dynamic states.
void add_graphics_state(const VkGraphicsPipelineCreateInfo& info, PipelineRecord& record, StateList& state);

}  // namespace sightline::layer
