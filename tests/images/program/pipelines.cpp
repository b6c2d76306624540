#include <span>

#include "images/program/stage.h"
#include "paint_frag.h"
#include "paint_vert.h"
#include "read_texture2D.h"
#include "read_texture2DMS.h"
#include "read_texture3D.h"
#include "read_utexture2D.h"

namespace sightline::scenes {
namespace {

VkPipelineShaderStageCreateInfo stage_of(harness::Device& device, VkShaderStageFlagBits stage,
                                         std::span<const uint32_t> code) {
  VkShaderModule module = device.create(vkCreateShaderModule, vkDestroyShaderModule,
                                        VkShaderModuleCreateInfo{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                                                 nullptr, 0, code.size_bytes(), code.data()});
  return {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, stage, module, "main"};
}

std::span<const uint32_t> reading_code(const Scene& scene) {
  if (scene.samples != 1) return read_texture2DMS;
  if (scene.quirk == Quirk::kSlices) return read_texture3D;
  if (scene.colour == VK_FORMAT_R32G32_UINT) return read_utexture2D;
  return read_texture2D;
}

void own(harness::Device& device, VkPipeline pipeline) {
  device.on_destruction([&device, pipeline] { vkDestroyPipeline(device.handle(), pipeline, nullptr); });
}

constexpr size_t kBytesPerReadPixel = 16;

}  // namespace

VkPipeline create_painter(harness::Device& device, const Scene& scene, VkPipelineLayout layout,
                          VkRenderPass pass) {
  const VkPipelineShaderStageCreateInfo stages[] = {
      stage_of(device, VK_SHADER_STAGE_VERTEX_BIT, paint_vert),
      stage_of(device, VK_SHADER_STAGE_FRAGMENT_BIT, paint_frag)};
  const VkVertexInputBindingDescription binding{0, sizeof(float), VK_VERTEX_INPUT_RATE_INSTANCE};
  const VkVertexInputAttributeDescription attribute{0, 0, VK_FORMAT_R32_SFLOAT, 0};
  const VkPipelineVertexInputStateCreateInfo input{
      VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO, nullptr, 0, 1, &binding, 1, &attribute};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, nullptr, 0,
      VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP};
  // Lavapipe 22 lets samples leak past a scissor, so the rectangles are viewports.
  const VkRect2D whole{{}, scene.size};
  const VkPipelineViewportStateCreateInfo viewport{
      VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, nullptr, 1, &whole};
  const VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  const VkSampleMask first_half = 0b0011;
  const VkPipelineMultisampleStateCreateInfo samples{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = static_cast<VkSampleCountFlagBits>(scene.samples),
      .pSampleMask = &first_half};
  const VkStencilOpState replace{
      VK_STENCIL_OP_KEEP, VK_STENCIL_OP_REPLACE, VK_STENCIL_OP_KEEP, VK_COMPARE_OP_ALWAYS, 255, 255};
  const VkPipelineDepthStencilStateCreateInfo depth{
      VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
      nullptr,
      0,
      VK_TRUE,
      VK_TRUE,
      VK_COMPARE_OP_LESS,
      VK_FALSE,
      has_stencil(scene.depth) ? VK_TRUE : VK_FALSE,
      replace,
      replace};
  const VkPipelineColorBlendAttachmentState opaque{.colorWriteMask = 0xF};
  const VkPipelineColorBlendStateCreateInfo blend{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = 1,
      .pAttachments = &opaque};
  const VkDynamicState states[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_STENCIL_REFERENCE};
  const VkPipelineDynamicStateCreateInfo dynamic{VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                 nullptr, 0, 2, states};
  const VkPipelineRenderingCreateInfo formats{VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                              nullptr,
                                              0,
                                              1,
                                              &scene.colour,
                                              scene.depth,
                                              has_stencil(scene.depth) ? scene.depth : VK_FORMAT_UNDEFINED};
  const VkGraphicsPipelineCreateInfo info{VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          pass == VK_NULL_HANDLE ? &formats : nullptr,
                                          0,
                                          2,
                                          stages,
                                          &input,
                                          &assembly,
                                          nullptr,
                                          &viewport,
                                          &raster,
                                          &samples,
                                          &depth,
                                          &blend,
                                          &dynamic,
                                          layout,
                                          pass};
  VkPipeline pipeline{};
  harness::check(vkCreateGraphicsPipelines(device.handle(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline));
  own(device, pipeline);
  return pipeline;
}

// The corner in which the rectangles lie.
Reader::Reader(harness::Device& device, const Scene& scene, VkImageView view)
    : size_(Scene{}.size),
      pixels_(device.create_buffer(kBytesPerReadPixel * size_.width * size_.height,
                                   VK_BUFFER_USAGE_STORAGE_BUFFER_BIT)) {
  const VkDescriptorSetLayoutBinding bindings[] = {
      {0, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 1, VK_SHADER_STAGE_COMPUTE_BIT},
      {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT}};
  VkDescriptorSetLayout set_layout =
      device.create(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                    VkDescriptorSetLayoutCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                    nullptr, 0, 2, bindings});
  layout_ = device.create(
      vkCreatePipelineLayout, vkDestroyPipelineLayout,
      VkPipelineLayoutCreateInfo{VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &set_layout});
  const VkDescriptorPoolSize sizes[] = {{bindings[0].descriptorType, 1}, {bindings[1].descriptorType, 1}};
  VkDescriptorPool pool = device.create(
      vkCreateDescriptorPool, vkDestroyDescriptorPool,
      VkDescriptorPoolCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 2, sizes});
  const VkDescriptorSetAllocateInfo set{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool, 1,
                                        &set_layout};
  harness::check(vkAllocateDescriptorSets(device.handle(), &set, &set_));
  const VkDescriptorImageInfo image{VK_NULL_HANDLE, view, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
  const VkDescriptorBufferInfo buffer{pixels_.handle, 0, VK_WHOLE_SIZE};
  const VkWriteDescriptorSet writes[] = {
      {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set_, 0, 0, 1, bindings[0].descriptorType, &image},
      {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set_, 1, 0, 1, bindings[1].descriptorType, nullptr,
       &buffer}};
  vkUpdateDescriptorSets(device.handle(), 2, writes, 0, nullptr);
  const VkComputePipelineCreateInfo info{VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, nullptr, 0,
                                         stage_of(device, VK_SHADER_STAGE_COMPUTE_BIT, reading_code(scene)),
                                         layout_};
  harness::check(vkCreateComputePipelines(device.handle(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline_));
  own(device, pipeline_);
}

void Reader::record(VkCommandBuffer commands) const {
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_);
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout_, 0, 1, &set_, 0, nullptr);
  vkCmdDispatch(commands, size_.width, size_.height, 1);
}

uint64_t Reader::hash() const {
  return std::hash<std::string_view>()(
      {static_cast<const char*>(pixels_.data), kBytesPerReadPixel * size_.width * size_.height});
}

}  // namespace sightline::scenes
