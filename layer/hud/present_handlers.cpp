#include "layer/flight_log.h"
#include "layer/hooks/handlers.h"
#include "layer/hud/overlay.h"
#include "layer/hud/swapchain_plan.h"
#include "layer/service/runtime.h"

namespace sightline::layer {
namespace {

// Our time counts as if the thread had been blocked, which keeps it out of the frame's CPU busy time.
template <class Work>
void as_own_work(Work work) {
  const uint64_t start = now_ticks();
  guarded(work);
  t_thread.waited += now_ticks() - start;
}

}  // namespace

VkResult around_vkCreateSwapchainKHR(Device& device, Function function, PFN_vkCreateSwapchainKHR next,
                                     const VkSwapchainCreateInfoKHR* info, Allocator allocator,
                                     VkSwapchainKHR* swapchain) {
  std::optional<hud::SwapchainPlan> plan;
  as_own_work([&] {
    plan.emplace(device, *info, device.runtime->hud().mode() != HudMode::kOff,
                 device.runtime->options().vsync);
  });
  const CallTimer timer(function);
  VkResult result = next(device.handle, plan ? &plan->create_info() : info, allocator, swapchain);
  if (result != VK_SUCCESS && plan && plan->has_changes()) {
    guarded([&] { plan->drop_changes(); });
    result = next(device.handle, &plan->create_info(), allocator, swapchain);
  }
  timer.stop();
  if (result != VK_SUCCESS) return result;
  as_own_work([&] {
    const uint32_t window = device.timeline->add_swapchain(*swapchain, info->surface);
    if (plan) device.overlay->add_swapchain(*swapchain, window, *plan);
    device.runtime->hotkeys().add_swapchain(id_of(*swapchain), id_of(info->surface));
  });
  return result;
}

void before_vkDestroySwapchainKHR(Device& device, VkSwapchainKHR swapchain, Allocator) {
  device.timeline->remove_swapchain(swapchain);
  as_own_work([&] {
    device.runtime->hotkeys().remove_swapchain(id_of(swapchain));
    device.overlay->remove_swapchain(swapchain);
  });
}

VkResult around_vkQueuePresentKHR(Device& device, Function function, PFN_vkQueuePresentKHR next,
                                  VkQueue queue, const VkPresentInfoKHR* info) {
  // The present that ends a capture is still a part of it.
  const FrameGate::Hold hold(device.runtime->frame_gate());
  std::optional<DeviceTimeline::Ticket> begun;
  guarded([&] { begun = device.timeline->begin_present({info->pSwapchains, info->swapchainCount}); });
  const DeviceTimeline::Ticket ticket = begun.value_or(DeviceTimeline::Ticket());
  hud::PresentPlan plan(*info);
  // Some drivers make the HUD's submit wait for the frame, as they would the present. So that wait stays in
  // the present's slice, and only the HUD's CPU time is left out.
  const int64_t cpu_before = os::thread_cpu_ns();
  guarded([&] {
    for (VkSwapchainKHR swapchain : std::span(info->pSwapchains, info->swapchainCount)) {
      device.runtime->hotkeys().collect_wayland_keys(id_of(swapchain));
    }
    device.overlay->draw(queue, plan);
  });
  const auto own_ticks = static_cast<uint64_t>(static_cast<double>(os::thread_cpu_ns() - cpu_before) /
                                               sample_cpu_clock().ns_per_tick);
  const uint64_t start = plan.info().pWaitSemaphores != info->pWaitSemaphores
                             ? std::min(ticket.ticks + own_ticks, now_ticks())
                             : ticket.ticks;
  const VkResult result = next(queue, &plan.info());
  const uint64_t end = now_ticks();
  if (ticket.ticks != 0) {
    t_thread.waited += end - ticket.ticks;
    record_key_call(function, start, end, ticket.capture != 0);
  }
  // After any other error, the semaphores have still been waited for.
  const bool refused = result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY;
  if (refused && plan.info().pWaitSemaphores != info->pWaitSemaphores)
    guarded([&] { device.overlay->give_up(*info); });
  device.timeline->check_result(result);
  return result;
}

}  // namespace sightline::layer
