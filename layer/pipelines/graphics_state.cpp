#include "layer/pipelines/graphics_state.h"

#include "base/text.h"
#include "layer/hooks/newer_vulkan.h"
#include "layer/struct_chain.h"

namespace sightline::layer {
namespace {

// The parts of a whole pipeline that a create info defines itself.
struct Subsets {
  bool vertex_input;
  bool pre_rasterization;
  bool fragment_shader;
  bool fragment_output;
};

Subsets subsets_of(const VkGraphicsPipelineCreateInfo& info) {
  const bool is_whole = (pipeline_flags(info.pNext, info.flags) & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR) == 0 &&
                        libraries_of(info).empty();
  const auto* library = find_in_chain<VkGraphicsPipelineLibraryCreateInfoEXT>(
      info.pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);
  const auto has = [&](VkFlags subset) {
    return library != nullptr ? (library->flags & subset) != 0 : is_whole;
  };
  return {has(VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT),
          has(VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT),
          has(VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT),
          has(VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT)};
}

bool are_all_dynamic(const PipelineRecord& record, std::initializer_list<VkDynamicState> states) {
  return std::all_of(states.begin(), states.end(),
                     [&](VkDynamicState state) { return record.has_dynamic(state); });
}

// Without a render pass, the formats are valid only together with the fragment output.
SubpassFacts attachments_of(const VkGraphicsPipelineCreateInfo& info, Subsets subsets,
                            const ObjectFacts& objects) {
  if (info.renderPass != VK_NULL_HANDLE) return objects.subpass(info.renderPass, info.subpass);
  const auto* rendering = find_in_chain<VkPipelineRenderingCreateInfo>(
      info.pNext, VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO);
  if (rendering == nullptr || !subsets.fragment_output) return {};
  SubpassFacts facts{rendering->viewMask};
  if (rendering->pColorAttachmentFormats != nullptr) {
    facts.color_formats.assign(rendering->pColorAttachmentFormats,
                               rendering->pColorAttachmentFormats + rendering->colorAttachmentCount);
  }
  facts.depth_format = rendering->depthAttachmentFormat != VK_FORMAT_UNDEFINED
                           ? rendering->depthAttachmentFormat
                           : rendering->stencilAttachmentFormat;
  return facts;
}

void add_vertex_input(const VkGraphicsPipelineCreateInfo& info, const PipelineRecord& record,
                      StateList& state) {
  if (!record.has_dynamic(VK_DYNAMIC_STATE_VERTEX_INPUT_EXT))
    state.add_struct("Vertex input", "VkPipelineVertexInputStateCreateInfo", info.pVertexInputState);
  if (!are_all_dynamic(record,
                       {VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY, VK_DYNAMIC_STATE_PRIMITIVE_RESTART_ENABLE}))
    state.add_struct("Input assembly", "VkPipelineInputAssemblyStateCreateInfo", info.pInputAssemblyState);
}

void add_pre_rasterization(const VkGraphicsPipelineCreateInfo& info, PipelineRecord& record,
                           StateList& state) {
  if ((record.stage_mask & VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT) != 0 &&
      !record.has_dynamic(VK_DYNAMIC_STATE_PATCH_CONTROL_POINTS_EXT)) {
    state.add_struct("Tessellation", "VkPipelineTessellationStateCreateInfo", info.pTessellationState);
  }
  if (!are_all_dynamic(
          record,
          {VK_DYNAMIC_STATE_DEPTH_CLAMP_ENABLE_EXT, VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE,
           VK_DYNAMIC_STATE_POLYGON_MODE_EXT, VK_DYNAMIC_STATE_CULL_MODE, VK_DYNAMIC_STATE_FRONT_FACE,
           VK_DYNAMIC_STATE_DEPTH_BIAS_ENABLE, VK_DYNAMIC_STATE_DEPTH_BIAS, VK_DYNAMIC_STATE_LINE_WIDTH})) {
    state.add_struct("Rasterization", "VkPipelineRasterizationStateCreateInfo", info.pRasterizationState);
  }
  record.discards_primitives = !record.has_dynamic(VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE) &&
                               info.pRasterizationState != nullptr &&
                               info.pRasterizationState->rasterizerDiscardEnable != 0;
  if (!record.discards_primitives &&
      !are_all_dynamic(record, {VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT, VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT})) {
    state.add_struct("Viewport", "VkPipelineViewportStateCreateInfo", info.pViewportState);
  }
}

void add_depth_and_stencil(const VkGraphicsPipelineCreateInfo& info, const PipelineRecord& record,
                           StateList& state) {
  if (are_all_dynamic(record, {VK_DYNAMIC_STATE_DEPTH_TEST_ENABLE, VK_DYNAMIC_STATE_DEPTH_WRITE_ENABLE,
                               VK_DYNAMIC_STATE_DEPTH_COMPARE_OP, VK_DYNAMIC_STATE_DEPTH_BOUNDS_TEST_ENABLE,
                               VK_DYNAMIC_STATE_STENCIL_TEST_ENABLE, VK_DYNAMIC_STATE_STENCIL_OP,
                               VK_DYNAMIC_STATE_DEPTH_BOUNDS})) {
    return;
  }
  state.add_struct("Depth and stencil", "VkPipelineDepthStencilStateCreateInfo", info.pDepthStencilState);
}

void add_multisample(const VkGraphicsPipelineCreateInfo& info, const PipelineRecord& record,
                     StateList& state) {
  if (!are_all_dynamic(record, {VK_DYNAMIC_STATE_RASTERIZATION_SAMPLES_EXT, VK_DYNAMIC_STATE_SAMPLE_MASK_EXT,
                                VK_DYNAMIC_STATE_ALPHA_TO_COVERAGE_ENABLE_EXT})) {
    state.add_struct("Multisample", "VkPipelineMultisampleStateCreateInfo", info.pMultisampleState);
  }
}

void add_color_blend(const VkGraphicsPipelineCreateInfo& info, const PipelineRecord& record,
                     StateList& state) {
  const bool sets_attachments = are_all_dynamic(
      record, {VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT, VK_DYNAMIC_STATE_COLOR_BLEND_EQUATION_EXT,
               VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT});
  const bool sets_the_rest =
      are_all_dynamic(record, {VK_DYNAMIC_STATE_LOGIC_OP_ENABLE_EXT, VK_DYNAMIC_STATE_LOGIC_OP_EXT,
                               VK_DYNAMIC_STATE_BLEND_CONSTANTS});
  if ((sets_attachments && sets_the_rest) || info.pColorBlendState == nullptr) return;
  VkPipelineColorBlendStateCreateInfo blend = *info.pColorBlendState;
  if (sets_attachments) blend.pAttachments = nullptr;
  state.add_struct("Color blend", "VkPipelineColorBlendStateCreateInfo", &blend);
}

void add_attachments(const VkGraphicsPipelineCreateInfo& info, const SubpassFacts& attachments,
                     StateList& state) {
  constexpr std::string_view kGroup = "Attachments";
  if (info.renderPass != VK_NULL_HANDLE) {
    state.add_value(kGroup, "renderPass", "VkRenderPass", &info.renderPass);
    state.add(kGroup, "subpass", concat(info.subpass));
  }
  for (size_t i = 0; i < attachments.color_formats.size(); ++i)
    state.add_value(kGroup, concat("color ", i), "VkFormat", &attachments.color_formats[i]);
  if (attachments.depth_format != VK_FORMAT_UNDEFINED)
    state.add_value(kGroup, "depth and stencil", "VkFormat", &attachments.depth_format);
  if (attachments.view_mask != 0) state.add(kGroup, "viewMask", concat(attachments.view_mask));
}

}  // namespace

uint64_t pipeline_flags(const void* chain, VkPipelineCreateFlags own) {
  const auto* chained = find_in_chain<VkPipelineCreateFlags2CreateInfoKHR>(
      chain, VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR);
  return chained != nullptr ? chained->flags : own;
}

std::span<const VkPipeline> libraries_of(const VkGraphicsPipelineCreateInfo& info) {
  const auto* linked = find_in_chain<VkPipelineLibraryCreateInfoKHR>(
      info.pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
  if (linked == nullptr) return {};
  return {linked->pLibraries, linked->libraryCount};
}

std::span<const VkPipelineShaderStageCreateInfo> stages_of(const VkGraphicsPipelineCreateInfo& info) {
  const Subsets subsets = subsets_of(info);
  if ((!subsets.pre_rasterization && !subsets.fragment_shader) || info.pStages == nullptr) return {};
  return {info.pStages, info.stageCount};
}

bool defines_state(const VkGraphicsPipelineCreateInfo& info) {
  const Subsets subsets = subsets_of(info);
  return subsets.vertex_input || subsets.pre_rasterization || subsets.fragment_shader ||
         subsets.fragment_output;
}

void add_graphics_state(const VkGraphicsPipelineCreateInfo& info, PipelineRecord& record, StateList& state) {
  const Subsets subsets = subsets_of(info);
  if (subsets.vertex_input && (record.stage_mask & VK_SHADER_STAGE_MESH_BIT_EXT) == 0)
    add_vertex_input(info, record, state);
  if (subsets.pre_rasterization) add_pre_rasterization(info, record, state);
  if (record.discards_primitives || (!subsets.fragment_shader && !subsets.fragment_output)) return;

  const SubpassFacts attachments = attachments_of(info, subsets, state.objects());
  const bool may_have_depth = attachments.depth_format != VK_FORMAT_UNDEFINED ||
                              (info.renderPass == VK_NULL_HANDLE && !subsets.fragment_output);
  if (subsets.fragment_shader && may_have_depth) add_depth_and_stencil(info, record, state);
  if (!subsets.fragment_output) return;
  add_multisample(info, record, state);
  const auto is_used = [](VkFormat format) { return format != VK_FORMAT_UNDEFINED; };
  if (std::any_of(attachments.color_formats.begin(), attachments.color_formats.end(), is_used))
    add_color_blend(info, record, state);
  add_attachments(info, attachments, state);
}

}  // namespace sightline::layer
