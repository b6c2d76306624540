#include "harness/counters.h"

#include <algorithm>

#include "harness/shaders.h"

namespace sightline::harness {

// The buffer's first word is the shaders' scratch.
Counters::Counters(Device& device)
    : buffer_(device.create_buffer((1 + kSlots) * sizeof(uint32_t), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT)) {
  constexpr VkDescriptorType kType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  const VkDescriptorSetLayoutBinding binding{0, kType, 1, VK_SHADER_STAGE_ALL};
  VkDescriptorSetLayout set_layout =
      device.create(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                    VkDescriptorSetLayoutCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                    nullptr, 0, 1, &binding});
  const VkDescriptorPoolSize size{kType, 1};
  VkDescriptorPool pool = device.create(
      vkCreateDescriptorPool, vkDestroyDescriptorPool,
      VkDescriptorPoolCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 1, &size});
  const VkDescriptorSetAllocateInfo allocation{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool,
                                               1, &set_layout};
  check(vkAllocateDescriptorSets(device.handle(), &allocation, &set_));
  const VkDescriptorBufferInfo whole{buffer_.handle, 0, VK_WHOLE_SIZE};
  const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   .dstSet = set_,
                                   .descriptorCount = 1,
                                   .descriptorType = kType,
                                   .pBufferInfo = &whole};
  vkUpdateDescriptorSets(device.handle(), 1, &write, 0, nullptr);

  const VkPushConstantRange constants{VK_SHADER_STAGE_ALL, 0, 2 * sizeof(uint32_t)};
  layout_ = device.create(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                          VkPipelineLayoutCreateInfo{VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr,
                                                     0, 1, &set_layout, 1, &constants});
  const VkComputePipelineCreateInfo info{VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, nullptr, 0,
                                         shader_stage(device, Shader::kCountCompute), layout_};
  check(vkCreateComputePipelines(device.handle(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline_));
  device.on_destruction(
      [owner = device.handle(), pipeline = pipeline_] { vkDestroyPipeline(owner, pipeline, nullptr); });
}

void Counters::dispatch(Commands& commands, uint32_t effort) {
  prepare(commands, "vkCmdDispatch", effort);
  vkCmdDispatch(commands.handle(), 1, 1, 1);
  commands.barrier();
}

void Counters::prepare(Commands& commands, std::string_view function, uint32_t effort,
                       VkPipelineBindPoint point) {
  const uint32_t slot = next_slot_++ % kSlots;
  const uint32_t constants[] = {slot, effort};
  commands.barrier();
  if (point == VK_PIPELINE_BIND_POINT_COMPUTE) vkCmdBindPipeline(commands.handle(), point, pipeline_);
  vkCmdBindDescriptorSets(commands.handle(), point, layout_, 0, 1, &set_, 0, nullptr);
  vkCmdPushConstants(commands.handle(), layout_, VK_SHADER_STAGE_ALL, 0, sizeof constants, constants);
  commands.count(function);
  commands.work().increments.push_back(&expected_[slot]);
}

void Counters::verify() const {
  const uint32_t* counters = static_cast<const uint32_t*>(buffer_.data) + 1;
  require(std::equal(expected_.begin(), expected_.end(), counters), "a dispatch ran too often or too seldom");
  note_result(counters, kSlots * sizeof(uint32_t));
}

}  // namespace sightline::harness
