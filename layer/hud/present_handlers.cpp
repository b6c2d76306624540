#include "layer/hooks/handlers.h"
#include "layer/hud/overlay.h"
#include "layer/service/runtime.h"

namespace sightline::layer {

VkResult around_vkCreateSwapchainKHR(Device& device, Function function, PFN_vkCreateSwapchainKHR next,
                                     const VkSwapchainCreateInfoKHR* info, Allocator allocator,
                                     VkSwapchainKHR* swapchain) {
  const CallTimer timer(function);
  const VkResult result = next(device.handle, info, allocator, swapchain);
  timer.stop();
  if (result == VK_SUCCESS) guarded([&] { device.timeline->add_swapchain(*swapchain, info->surface); });
  return result;
}

void before_vkDestroySwapchainKHR(Device& device, VkSwapchainKHR swapchain, Allocator) {
  device.timeline->remove_swapchain(swapchain);
}

VkResult around_vkQueuePresentKHR(Device& device, Function function, PFN_vkQueuePresentKHR next,
                                  VkQueue queue, const VkPresentInfoKHR* info) {
  // The present that ends a capture is still a part of it.
  const FrameGate::Hold hold(device.runtime->frame_gate());
  DeviceTimeline::Ticket ticket;
  guarded([&] { ticket = device.timeline->begin_present({info->pSwapchains, info->swapchainCount}); });
  const VkResult result = next(queue, info);
  const uint64_t end = now_ticks();
  if (ticket.ticks != 0) t_thread.waited += end - ticket.ticks;
  if (ticket.capture != 0) record_call(function, ticket.ticks, end);
  device.timeline->check_result(result);
  return result;
}

}  // namespace sightline::layer
