#include "layer/hooks/handlers.h"
#include "layer/pipelines/pipelines_module.h"
#include "layer/struct_chain.h"

namespace sightline::layer {
namespace {

void set_name(Device& device, VkObjectType type, uint64_t handle, const char* name) {
  if (type == VK_OBJECT_TYPE_QUEUE) {
    device.timeline->name_queue(reinterpret_cast<VkQueue>(handle),
                                program_text(name));  // NOLINT(performance-no-int-to-ptr)
  } else {
    device.objects.set_name(type, handle, program_text(name));
    pipelines_of(device).set_name(type, handle, program_text(name));
  }
}

// The two versions' structs name their members alike.
template <class RenderPassInfo>
std::vector<SubpassFacts> subpasses_of(const RenderPassInfo& info) {
  const auto format_of = [&](const auto& reference) {
    return reference.attachment < info.attachmentCount ? info.pAttachments[reference.attachment].format
                                                       : VK_FORMAT_UNDEFINED;
  };
  std::vector<SubpassFacts> subpasses;
  for (const auto& subpass : std::span(info.pSubpasses, info.subpassCount)) {
    SubpassFacts& facts = subpasses.emplace_back();
    for (const auto& color : std::span(subpass.pColorAttachments, subpass.colorAttachmentCount))
      facts.color_formats.push_back(format_of(color));
    if (subpass.pDepthStencilAttachment != nullptr)
      facts.depth_format = format_of(*subpass.pDepthStencilAttachment);
  }
  return subpasses;
}

}  // namespace

void after_vkAllocateMemory(Device& device, const VkMemoryAllocateInfo* info, Allocator,
                            VkDeviceMemory* memory) {
  const VkPhysicalDeviceMemoryProperties& properties = device.capabilities.memory;
  if (info->memoryTypeIndex >= properties.memoryTypeCount) return;
  device.heaps.add(*memory, properties.memoryTypes[info->memoryTypeIndex].heapIndex, info->allocationSize);
}

void before_vkFreeMemory(Device& device, VkDeviceMemory memory, Allocator) {
  device.heaps.remove(memory);
}

void after_vkGetDeviceQueue(Device& device, uint32_t family, uint32_t index, VkQueue* queue) {
  device.timeline->add_queue(*queue, family, index);
}

void after_vkGetDeviceQueue2(Device& device, const VkDeviceQueueInfo2* info, VkQueue* queue) {
  device.timeline->add_queue(*queue, info->queueFamilyIndex, info->queueIndex);
}

void after_vkCreateCommandPool(Device& device, const VkCommandPoolCreateInfo* info, Allocator,
                               VkCommandPool* pool) {
  device.command_pools.add(*pool, *info);
}

void before_vkDestroyCommandPool(Device& device, VkCommandPool pool, Allocator) {
  device.command_pools.remove(pool);
}

void after_vkResetCommandPool(Device& device, VkCommandPool pool, VkCommandPoolResetFlags) {
  device.command_pools.reset(pool);
}

void after_vkAllocateCommandBuffers(Device& device, const VkCommandBufferAllocateInfo* info,
                                    VkCommandBuffer* buffers) {
  device.command_pools.add_buffers(*info, buffers);
}

void before_vkFreeCommandBuffers(Device& device, VkCommandPool pool, uint32_t count,
                                 const VkCommandBuffer* buffers) {
  device.command_pools.remove_buffers(pool, {buffers, count});
}

void after_vkCreateRenderPass(Device& device, const VkRenderPassCreateInfo* info, Allocator,
                              VkRenderPass* pass) {
  const auto* multiview = find_in_chain<VkRenderPassMultiviewCreateInfo>(
      info->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO);
  std::vector<SubpassFacts> subpasses = subpasses_of(*info);
  for (uint32_t i = 0; multiview != nullptr && i < std::min(multiview->subpassCount, info->subpassCount); ++i)
    subpasses[i].view_mask = multiview->pViewMasks[i];
  device.objects.set_subpasses(*pass, std::move(subpasses));
}

void after_vkCreateRenderPass2(Device& device, const VkRenderPassCreateInfo2* info, Allocator,
                               VkRenderPass* pass) {
  std::vector<SubpassFacts> subpasses = subpasses_of(*info);
  for (uint32_t i = 0; i < info->subpassCount; ++i) subpasses[i].view_mask = info->pSubpasses[i].viewMask;
  device.objects.set_subpasses(*pass, std::move(subpasses));
}

void before_vkDestroyRenderPass(Device& device, VkRenderPass pass, Allocator) {
  device.objects.forget(VK_OBJECT_TYPE_RENDER_PASS, id_of(pass));
}

void before_vkDestroyFramebuffer(Device& device, VkFramebuffer framebuffer, Allocator) {
  device.objects.forget(VK_OBJECT_TYPE_FRAMEBUFFER, id_of(framebuffer));
}

void before_vkDestroyImageView(Device& device, VkImageView view, Allocator) {
  device.objects.forget(VK_OBJECT_TYPE_IMAGE_VIEW, id_of(view));
}

void before_vkSetDebugUtilsObjectNameEXT(Device& device, const VkDebugUtilsObjectNameInfoEXT* info) {
  if (info != nullptr) set_name(device, info->objectType, info->objectHandle, info->pObjectName);
}

// The two enumerations agree on all of Vulkan 1.0's types.
void before_vkDebugMarkerSetObjectNameEXT(Device& device, const VkDebugMarkerObjectNameInfoEXT* info) {
  if (info != nullptr)
    set_name(device, static_cast<VkObjectType>(info->objectType), info->object, info->pObjectName);
}

}  // namespace sightline::layer
