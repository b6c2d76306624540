#include "layer/hooks/handlers.h"
#include "layer/struct_chain.h"

namespace sightline::layer {

void after_vkCreateSemaphore(Device& device, const VkSemaphoreCreateInfo* info, Allocator,
                             VkSemaphore* semaphore) {
  const auto* type =
      find_in_chain<VkSemaphoreTypeCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO);
  if (type != nullptr && type->semaphoreType == VK_SEMAPHORE_TYPE_TIMELINE)
    device.links.add_timeline(*semaphore, type->initialValue);
}

void before_vkDestroySemaphore(Device& device, VkSemaphore semaphore, Allocator) {
  device.links.forget(semaphore);
}

void before_vkSignalSemaphore(Device& device, const VkSemaphoreSignalInfo* info) {
  std::vector<Dependency> none;
  device.links.add_signal({}, {info->semaphore, info->value}, none);
}

// A present has taken the semaphore's last signal, and this one is the display's.
void before_vkAcquireNextImageKHR(Device& device, VkSwapchainKHR, uint64_t, VkSemaphore semaphore, VkFence,
                                  uint32_t*) {
  device.links.forget(semaphore);
}

void before_vkAcquireNextImage2KHR(Device& device, const VkAcquireNextImageInfoKHR* info, uint32_t*) {
  device.links.forget(info->semaphore);
}

void before_vkResetFences(Device& device, uint32_t count, const VkFence* fences) {
  device.links.forget({fences, count}, false);
}

void before_vkDestroyFence(Device& device, VkFence fence, Allocator) {
  device.links.forget({&fence, 1}, true);
}

// Of several, the latest is the likeliest to have ended the wait. With "any", it may not even have run.
uint64_t awaited_vkWaitForFences(Device& device, uint32_t count, const VkFence* fences, VkBool32 all,
                                 uint64_t) {
  uint64_t latest = 0;
  for (uint32_t i = 0; i < count && (all != 0 || count == 1); ++i)
    latest = std::max(latest, device.links.behind(fences[i]));
  return latest;
}

uint64_t awaited_vkWaitSemaphores(Device& device, const VkSemaphoreWaitInfo* info, uint64_t) {
  const bool all = (info->flags & VK_SEMAPHORE_WAIT_ANY_BIT) == 0 || info->semaphoreCount == 1;
  uint64_t latest = 0;
  for (uint32_t i = 0; i < info->semaphoreCount && all; ++i) {
    latest = std::max(latest, device.links.behind({info->pSemaphores[i], info->pValues[i]}));
  }
  return latest;
}

uint64_t awaited_vkQueueWaitIdle(Device& device, VkQueue queue) {
  return device.links.last_on(queue);
}

}  // namespace sightline::layer
