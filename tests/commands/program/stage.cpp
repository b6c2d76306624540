#include "stage.h"

#include <filesystem>
#include <fstream>

#include "base/text.h"

namespace sightline::harness {

std::vector<uint32_t> read_shader(std::string_view name) {
  const std::string path = concat(KNOWN_SHADERS "/", name, ".spv");
  std::vector<uint32_t> code(std::filesystem::file_size(path) / 4);
  std::ifstream(path, std::ios::binary)
      .read(reinterpret_cast<char*>(code.data()), static_cast<std::streamsize>(4 * code.size()));
  return code;
}

VkShaderModuleCreateInfo module_info(const std::vector<uint32_t>& code) {
  return {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, 4 * code.size(), code.data()};
}

Stage::Stage(const DeviceSetup& setup) : device(instance, setup) {
  const VkDescriptorSetLayoutBinding binding{0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_ALL};
  set_layout =
      device.create(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                    VkDescriptorSetLayoutCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                    nullptr, 0, 1, &binding});
  const VkPushConstantRange range{VK_SHADER_STAGE_VERTEX_BIT, 0, 16};
  layout = device.create(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                         VkPipelineLayoutCreateInfo{VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0,
                                                    1, &set_layout, 1, &range});
  device.set_name(VK_OBJECT_TYPE_PIPELINE_LAYOUT, layout, "Shared layout");
  const VkDescriptorPoolSize size{binding.descriptorType, 1};
  VkDescriptorPool pool = device.create(
      vkCreateDescriptorPool, vkDestroyDescriptorPool,
      VkDescriptorPoolCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 1, &size});
  const VkDescriptorSetAllocateInfo allocation{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool,
                                               1, &set_layout};
  check(vkAllocateDescriptorSets(device.handle(), &allocation, &totals));
  device.set_name(VK_OBJECT_TYPE_DESCRIPTOR_SET, totals, "Totals");
  const VkDescriptorBufferInfo whole{named_buffer(VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, "Total").handle, 0,
                                     VK_WHOLE_SIZE};
  const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   .dstSet = totals,
                                   .descriptorCount = 1,
                                   .descriptorType = binding.descriptorType,
                                   .pBufferInfo = &whole};
  vkUpdateDescriptorSets(device.handle(), 1, &write, 0, nullptr);
}

VkPipelineShaderStageCreateInfo Stage::shader(VkShaderStageFlagBits stage, const char* name) {
  const std::vector<uint32_t> code = read_shader(name);
  const VkShaderModuleCreateInfo info = module_info(code);
  check(vkCreateShaderModule(device.handle(), &info, nullptr, &modules.emplace_back()));
  device.set_name(VK_OBJECT_TYPE_SHADER_MODULE, modules.back(), name);
  return {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, stage, modules.back(), "main"};
}

void Stage::destroy_modules() {
  for (; !modules.empty(); modules.pop_back())
    vkDestroyShaderModule(device.handle(), modules.back(), nullptr);
}

VkPipeline Stage::own(VkPipeline pipeline, const char* name) {
  if (name != nullptr) device.set_name(VK_OBJECT_TYPE_PIPELINE, pipeline, name);
  device.on_destruction([owner = device.handle(), pipeline] { vkDestroyPipeline(owner, pipeline, nullptr); });
  return pipeline;
}

VkPipeline Stage::create(const VkGraphicsPipelineCreateInfo& info, const char* name) {
  VkPipeline pipeline{};
  check(vkCreateGraphicsPipelines(device.handle(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline));
  return own(pipeline, name);
}

Buffer Stage::named_buffer(VkBufferUsageFlags usage, const char* name) {
  const Buffer created = device.create_buffer(4096, usage);
  device.set_name(VK_OBJECT_TYPE_BUFFER, created.handle, name);
  return created;
}

void Stage::bind_totals(VkPipelineBindPoint point) const {
  vkCmdBindDescriptorSets(buffer, point, layout, 0, 1, &totals, 0, nullptr);
}

CoverState::CoverState(Stage& stage)
    : stages{stage.shader(VK_SHADER_STAGE_VERTEX_BIT, "cover.vert"),
             stage.shader(VK_SHADER_STAGE_FRAGMENT_BIT, "tint.frag")},
      info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
           .pNext = &rendering,
           .stageCount = 2,
           .pStages = stages,
           .pVertexInputState = &input,
           .pInputAssemblyState = &assembly,
           .pViewportState = &viewport,
           .pRasterizationState = &rasterization,
           .pMultisampleState = &multisample,
           .pColorBlendState = &blend,
           .pDynamicState = &dynamic,
           .layout = stage.layout} {
  stages[1].pSpecializationInfo = &specialization;
}

void bind_cover(VkCommandBuffer buffer, VkPipeline pipeline, VkExtent2D scissor) {
  const VkRect2D area{{0, 0}, scissor};
  vkCmdBindPipeline(buffer, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
  vkCmdSetViewport(buffer, 0, 1, &kWholeCanvas);
  vkCmdSetScissor(buffer, 0, 1, &area);
}

}  // namespace sightline::harness
