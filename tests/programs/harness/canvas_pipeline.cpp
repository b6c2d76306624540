#include "harness/canvas_pipeline.h"

#include "harness/shaders.h"

namespace sightline::harness {
namespace {

// The two versions' structs name their members alike.
template <class Attachment>
Attachment loaded_and_stored(Attachment attachment) {
  attachment.format = kCanvasFormat;
  attachment.samples = VK_SAMPLE_COUNT_1_BIT;
  attachment.loadOp = VK_ATTACHMENT_LOAD_OP_LOAD;
  attachment.storeOp = VK_ATTACHMENT_STORE_OP_STORE;
  attachment.initialLayout = attachment.finalLayout = VK_IMAGE_LAYOUT_GENERAL;
  return attachment;
}

template <class Dependency>
std::vector<Dependency> chain_subpasses(Dependency dependency, uint32_t subpasses) {
  dependency.srcStageMask = dependency.dstStageMask = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
  dependency.srcAccessMask = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT;
  dependency.dstAccessMask = VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT;
  std::vector<Dependency> dependencies;
  for (dependency.dstSubpass = 1; dependency.dstSubpass < subpasses; ++dependency.dstSubpass) {
    dependency.srcSubpass = dependency.dstSubpass - 1;
    dependencies.push_back(dependency);
  }
  return dependencies;
}

VkRenderPass create_version1(Device& device, const std::vector<uint32_t>& masks) {
  const auto count = static_cast<uint32_t>(masks.size());
  const auto attachment = loaded_and_stored(VkAttachmentDescription{.samples = VK_SAMPLE_COUNT_1_BIT});
  const VkAttachmentReference color{0, VK_IMAGE_LAYOUT_GENERAL};
  const std::vector subpasses(count,
                              VkSubpassDescription{.colorAttachmentCount = 1, .pColorAttachments = &color});
  const auto dependencies = chain_subpasses(VkSubpassDependency{}, count);
  // Without multiview the struct is still chained, empty, which is legal and has crashed tools.
  const VkRenderPassMultiviewCreateInfo multiview{VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO,
                                                  nullptr, masks[0] != 0 ? count : 0,
                                                  masks[0] != 0 ? masks.data() : nullptr};
  return device.create(
      vkCreateRenderPass, vkDestroyRenderPass,
      VkRenderPassCreateInfo{VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, &multiview, 0, 1, &attachment, count,
                             subpasses.data(), count - 1, dependencies.data()});
}

VkRenderPass create_version2(Device& device, const std::vector<uint32_t>& masks) {
  const auto count = static_cast<uint32_t>(masks.size());
  const auto attachment =
      loaded_and_stored(VkAttachmentDescription2{VK_STRUCTURE_TYPE_ATTACHMENT_DESCRIPTION_2});
  const VkAttachmentReference2 color{VK_STRUCTURE_TYPE_ATTACHMENT_REFERENCE_2, nullptr, 0,
                                     VK_IMAGE_LAYOUT_GENERAL};
  std::vector subpasses(count, VkSubpassDescription2{.sType = VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_2,
                                                     .colorAttachmentCount = 1,
                                                     .pColorAttachments = &color});
  for (uint32_t i = 0; i < count; ++i) subpasses[i].viewMask = masks[i];
  const auto dependencies =
      chain_subpasses(VkSubpassDependency2{VK_STRUCTURE_TYPE_SUBPASS_DEPENDENCY_2}, count);
  return device.create(
      vkCreateRenderPass2, vkDestroyRenderPass,
      VkRenderPassCreateInfo2{VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO_2, nullptr, 0, 1, &attachment, count,
                              subpasses.data(), count - 1, dependencies.data()});
}

}  // namespace

VkRenderPass create_render_pass(Device& device, const CanvasSetup& setup) {
  if (setup.api == PassApi::kRenderPass) return create_version1(device, setup.view_masks);
  return setup.api == PassApi::kRenderPass2 ? create_version2(device, setup.view_masks) : VK_NULL_HANDLE;
}

VkPipeline create_point_pipeline(Device& device, const CanvasSetup& setup, VkPipelineLayout layout,
                                 VkRenderPass render_pass, uint32_t subpass) {
  const VkPipelineShaderStageCreateInfo stages[] = {
      shader_stage(device, setup.mesh_shader ? Shader::kPointMesh : Shader::kPointVertex),
      shader_stage(device, Shader::kOneFragment)};
  const VkPipelineVertexInputStateCreateInfo input{VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST};
  const VkViewport whole{0, 0, Canvas::kSide, Canvas::kSide, 0, 1};
  const VkPipelineViewportStateCreateInfo viewport{
      VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, &whole, 1, &kCanvasArea};
  const VkPipelineRasterizationStateCreateInfo rasterization{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo multisample{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  const VkPipelineColorBlendAttachmentState addition{.blendEnable = VK_TRUE,
                                                     .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
                                                     .dstColorBlendFactor = VK_BLEND_FACTOR_ONE,
                                                     .colorWriteMask = VK_COLOR_COMPONENT_R_BIT};
  const VkPipelineColorBlendStateCreateInfo blend{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = 1,
      .pAttachments = &addition};
  const VkPipelineRenderingCreateInfo rendering{VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, nullptr,
                                                setup.view_masks[subpass], 1, &kCanvasFormat};
  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .pNext = render_pass == VK_NULL_HANDLE ? &rendering : nullptr,
                                          .stageCount = 2,
                                          .pStages = stages,
                                          .pVertexInputState = &input,
                                          .pInputAssemblyState = &assembly,
                                          .pViewportState = &viewport,
                                          .pRasterizationState = &rasterization,
                                          .pMultisampleState = &multisample,
                                          .pColorBlendState = &blend,
                                          .layout = layout,
                                          .renderPass = render_pass,
                                          .subpass = subpass};
  VkPipeline pipeline{};
  check(vkCreateGraphicsPipelines(device.handle(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline));
  device.on_destruction([owner = device.handle(), pipeline] { vkDestroyPipeline(owner, pipeline, nullptr); });
  return pipeline;
}

}  // namespace sightline::harness
