// A display with vsync, which Xvfb lacks. It shows one frame at each refresh, and holds the next acquire
// until then.
#include <algorithm>
#include <deque>

#include "base/os/clock.h"
#include "shim/shim.h"

namespace sightline::shim {
namespace {

int64_t next_flip_ns;
std::deque<VkPastPresentationTimingGOOGLE> unread_timings;

int64_t refresh_ns() {
  return os::kSecond / number_setting("SHIM_REFRESH_HZ");
}

VkResult acquire_after_flip(VkDevice device, VkSwapchainKHR swapchain, uint64_t timeout,
                            VkSemaphore semaphore, VkFence fence, uint32_t* index) {
  if (const int64_t left = next_flip_ns - os::monotonic_ns(); left > 0) os::sleep_ns(left);
  return NEXT(vkAcquireNextImageKHR)(device, swapchain, timeout, semaphore, fence, index);
}

VkResult present_at_flip(VkQueue /*queue*/, const VkPresentInfoKHR* info) {
  VkPresentInfoKHR real = *info;
  const auto* times = static_cast<const VkPresentTimesInfoGOOGLE*>(info->pNext);
  if (times != nullptr && times->sType != VK_STRUCTURE_TYPE_PRESENT_TIMES_INFO_GOOGLE) times = nullptr;
  if (times != nullptr) real.pNext = times->pNext;
  const VkResult result = NEXT(vkQueuePresentKHR)(driver_queue(), &real);
  next_flip_ns = (os::monotonic_ns() / refresh_ns() + 1) * refresh_ns();
  report("flip_ns", static_cast<uint64_t>(next_flip_ns));
  if (times != nullptr)
    unread_timings.push_back({times->pTimes->presentID, 0, static_cast<uint64_t>(next_flip_ns)});
  return result;
}

VkResult get_refresh(VkDevice /*device*/, VkSwapchainKHR /*swapchain*/, VkRefreshCycleDurationGOOGLE* cycle) {
  cycle->refreshDuration = static_cast<uint64_t>(refresh_ns());
  return VK_SUCCESS;
}

VkResult get_timings(VkDevice /*device*/, VkSwapchainKHR /*swapchain*/, uint32_t* count,
                     VkPastPresentationTimingGOOGLE* out) {
  const auto now = static_cast<uint64_t>(os::monotonic_ns());
  const auto past = std::count_if(unread_timings.begin(), unread_timings.end(),
                                  [&](const auto& timing) { return timing.actualPresentTime <= now; });
  *count = std::min(out != nullptr ? *count : UINT32_MAX, static_cast<uint32_t>(past));
  if (out == nullptr) return VK_SUCCESS;
  std::copy_n(unread_timings.begin(), *count, out);
  unread_timings.erase(unread_timings.begin(), unread_timings.begin() + *count);
  return *count < past ? VK_INCOMPLETE : VK_SUCCESS;
}

}  // namespace

bool has_display() {
  return number_setting("SHIM_REFRESH_HZ") > 0;
}

std::vector<Hook> display_hooks() {
  if (!has_display()) return {};
  return {HOOK(vkAcquireNextImageKHR, acquire_after_flip), HOOK(vkQueuePresentKHR, present_at_flip),
          HOOK(vkGetRefreshCycleDurationGOOGLE, get_refresh),
          HOOK(vkGetPastPresentationTimingGOOGLE, get_timings)};
}

}  // namespace sightline::shim
