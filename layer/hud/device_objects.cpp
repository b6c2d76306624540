#include "layer/hud/device_objects.h"

#include "base/os/clock.h"
#include "hud_shader.h"

namespace sightline::layer::hud {

OwnedObjects::~OwnedObjects() {
  for (; !destructors_.empty(); destructors_.pop_back()) destructors_.back()();
}

VkSemaphore OwnedObjects::create_semaphore() {
  return create(device_.next.vkCreateSemaphore, device_.next.vkDestroySemaphore,
                VkSemaphoreCreateInfo{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO});
}

VkBuffer OwnedObjects::create_buffer(VkDeviceSize size, VkBufferUsageFlags usage, void** mapped) {
  const DeviceTable& next = device_.next;
  VkBuffer buffer =
      create(next.vkCreateBuffer, next.vkDestroyBuffer,
             VkBufferCreateInfo{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage});
  if (failed_) return {};
  VkMemoryRequirements needs{};
  next.vkGetBufferMemoryRequirements(device_.handle, buffer, &needs);
  // Every buffer can have either kind.
  const auto type = device_.capabilities.memory_type(
      needs.memoryTypeBits, mapped != nullptr
                                ? VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
                                : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
  failed_ = !type;
  VkDeviceMemory memory = create(
      next.vkAllocateMemory, next.vkFreeMemory,
      VkMemoryAllocateInfo{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size, type.value_or(0)});
  if (!failed_) check(next.vkBindBufferMemory(device_.handle, buffer, memory, 0));
  if (!failed_ && mapped != nullptr)
    check(next.vkMapMemory(device_.handle, memory, 0, VK_WHOLE_SIZE, 0, mapped));
  return buffer;
}

Fence::Fence(const Device& device)
    : device_(device),
      objects_(device),
      handle_(objects_.create(device.next.vkCreateFence, device.next.vkDestroyFence,
                              VkFenceCreateInfo{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO})) {}

bool Fence::is_signalled() const {
  return device_.next.vkGetFenceStatus(device_.handle, handle_) == VK_SUCCESS;
}

bool Fence::wait() const {
  return abandoned_ ||
         device_.next.vkWaitForFences(device_.handle, 1, &handle_, VK_TRUE, 10 * os::kSecond) != VK_TIMEOUT;
}

bool Fence::reset() {
  abandoned_ = false;
  return device_.next.vkResetFences(device_.handle, 1, &handle_) == VK_SUCCESS;
}

Pipeline::Pipeline(const Device& device, uint32_t bytes_per_pixel) : objects(device) {
  const DeviceTable& next = device.next;
  constexpr VkDescriptorSetLayoutBinding kBindings[] = {
      {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT},
      {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT},
      {2, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT}};
  set_layout =
      objects.create(next.vkCreateDescriptorSetLayout, next.vkDestroyDescriptorSetLayout,
                     VkDescriptorSetLayoutCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                     nullptr, 0, 3, kBindings});
  constexpr VkPushConstantRange kConstants{VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(ShaderStep)};
  layout = objects.create(next.vkCreatePipelineLayout, next.vkDestroyPipelineLayout,
                          VkPipelineLayoutCreateInfo{VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr,
                                                     0, 1, &set_layout, 1, &kConstants});
  VkShaderModule shader = objects.create(next.vkCreateShaderModule, next.vkDestroyShaderModule,
                                         VkShaderModuleCreateInfo{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                                                  nullptr, 0, sizeof hud_shader, hud_shader});
  const auto specialized = [&](VkBool32 mends) {
    constexpr VkSpecializationMapEntry kEntries[] = {{0, 0, 4}, {1, 4, 4}};
    const uint32_t values[] = {mends, bytes_per_pixel / 4};
    const VkSpecializationInfo constants{2, kEntries, sizeof values, values};
    const VkComputePipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0,
                  VK_SHADER_STAGE_COMPUTE_BIT, shader, "main", &constants},
        .layout = layout};
    VkPipeline handle{};
    if (!objects.failed())
      objects.check(next.vkCreateComputePipelines(device.handle, VK_NULL_HANDLE, 1, &info, nullptr, &handle));
    return objects.adopt(handle, next.vkDestroyPipeline);
  };
  paint = specialized(VK_FALSE);
  mend = specialized(VK_TRUE);
}

}  // namespace sightline::layer::hud
