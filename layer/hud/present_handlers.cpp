#include "layer/display/display_watch.h"
#include "layer/flight_log.h"
#include "layer/hooks/handlers.h"
#include "layer/hud/overlay.h"
#include "layer/hud/swapchain_plan.h"
#include "layer/images/device_images.h"
#include "layer/service/runtime.h"

namespace sightline::layer {
namespace {

// Our time counts as if the thread had been blocked, which keeps it out of the frame's CPU busy time.
template <class Work>
void as_own_work(Work work) {
  const uint64_t start = now_ticks();
  const RunningInWait running;
  guarded(work);
  running.leave_out();
  t_thread.waited += now_ticks() - start;
}

// After the frame's end has been stamped, since some drivers make our submit wait for the frame.
void copy_presented_images(images::DeviceImages& module, VkQueue queue, hud::PresentPlan& plan,
                           std::span<const PresentRequest> requests, uint32_t capture, uint64_t ticks) {
  if (module.passes) module.passes->count_present();
  VkPresentInfoKHR changed = plan.info();
  guarded([&] { module.presents->copy(queue, changed, requests, capture, ticks); });
  if (changed.pWaitSemaphores != plan.info().pWaitSemaphores) plan.wait_only_for(*changed.pWaitSemaphores);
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
    display_of(device).add_swapchain(*swapchain, plan ? plan->create_info() : *info);
    device.runtime->hotkeys().add_swapchain(id_of(*swapchain), id_of(info->surface));
  });
  return result;
}

void before_vkDestroySwapchainKHR(Device& device, VkSwapchainKHR swapchain, Allocator) {
  device.timeline->remove_swapchain(swapchain);
  as_own_work([&] {
    device.runtime->hotkeys().remove_swapchain(id_of(swapchain));
    display_of(device).remove_swapchain(swapchain);
    device.overlay->remove_swapchain(swapchain);
  });
}

VkResult around_vkQueuePresentKHR(Device& device, Function function, PFN_vkQueuePresentKHR next,
                                  VkQueue queue, const VkPresentInfoKHR* info) {
  // The present that ends a capture is still a part of it.
  const FrameGate::Hold hold(device.runtime->frame_gate());
  DisplayWatch& display = display_of(device);
  hud::PresentPlan plan(*info);
  std::vector<PresentRequest> requests;
  DeviceTimeline::Ticket ticket;
  auto* const copies = device.module<images::DeviceImages>(ModuleId::kImages);
  // The present that begins a capture shows a frame from before it.
  const uint32_t frames_capture = g_hot.recording;
  const uint64_t frames_ticks = now_ticks();
  guarded([&] {
    device.overlay->force_modes(plan);
    requests = display.describe_present(plan.info());
    ticket = device.timeline->begin_present(requests);
  });
  const RunningInWait running;
  if (copies != nullptr) copy_presented_images(*copies, queue, plan, requests, frames_capture, frames_ticks);
  const bool has_copied = plan.info().pWaitSemaphores != info->pWaitSemaphores;
  // Some drivers make the HUD's submit wait for the frame, as they would the present. So that wait stays in
  // the present's slice, and only the HUD's CPU time is left out.
  const bool may_draw = device.runtime->hud().mode() < HudMode::kHidden;
  const int64_t cpu_before = may_draw ? os::thread_cpu_ns() : 0;
  guarded([&] {
    for (const PresentRequest& request : requests)
      device.runtime->hotkeys().collect_wayland_keys(id_of(request.swapchain));
    device.overlay->draw(queue, plan);
  });
  const bool has_submitted = plan.info().pWaitSemaphores != info->pWaitSemaphores;
  uint64_t start = ticket.ticks;
  if (has_submitted && may_draw) {
    const double own_ticks =
        static_cast<double>(os::thread_cpu_ns() - cpu_before) / sample_cpu_clock().ns_per_tick;
    start = std::min(start + static_cast<uint64_t>(own_ticks), now_ticks());
  }
  guarded([&] { display.before_present(requests, plan, ticket.capture); });
  const VkResult result = next(queue, &plan.info());
  const uint64_t returned = now_ticks();
  if (result >= VK_SUCCESS) guarded([&] { display.after_present(requests); });
  running.leave_out();
  if (ticket.ticks != 0) {
    t_thread.waited += now_ticks() - ticket.ticks;
    t_thread.waited_for_display += returned - start;
    record_key_call(function, start, returned, ticket.capture != 0);
  }
  // After any other error, the semaphores have still been waited for.
  const bool refused = result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY;
  if (refused && has_submitted) guarded([&] { device.overlay->give_up(*info); });
  if (refused && has_copied) guarded([&] { copies->presents->give_up(*info); });
  device.timeline->check_result(result);
  return result;
}

}  // namespace sightline::layer
