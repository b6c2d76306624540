// Follows one device's swapchains: their present modes, their displays' refresh rates, and when each frame
// was shown. The program keeps each swapchain to one thread at a time, and the mutex guards what they share.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <mutex>

#include "layer/device.h"
#include "layer/display/os/refresh.h"
#include "layer/event_writer.h"

namespace sightline::layer {

namespace hud {
class PresentPlan;
}

// How to ask about a surface's monitor. It is used only while the surface has a swapchain.
using RefreshQuestion = std::function<uint32_t()>;
void remember_surface(VkSurfaceKHR surface, RefreshQuestion question);
void forget_surface(VkSurfaceKHR surface);

class DisplayWatch final : public DeviceModule {
 public:
  // Who has enabled VK_GOOGLE_display_timing. Each timing can be read only once, so if it is the program, we
  // look over its shoulder.
  enum class TimingUser : uint8_t { kNobody, kProgram, kLayer };

  explicit DisplayWatch(TimingUser user) : timing_user_(user) {}
  void start(Device& device) override;

  void add_swapchain(VkSwapchainKHR handle, const VkSwapchainCreateInfoKHR& info);
  void remove_swapchain(VkSwapchainKHR handle);
  std::vector<PresentRequest> describe_present(const VkPresentInfoKHR& info);
  void before_present(std::span<const PresentRequest> requests, hud::PresentPlan& plan, uint32_t capture);
  void after_present(std::span<const PresentRequest> requests);

 private:
  struct UnshownFrame {
    uint32_t present_id;
    Windows::Present frame;
    int64_t presented_ns;
    uint32_t capture;
  };
  struct Swapchain {
    VkPresentModeKHR mode = VK_PRESENT_MODE_MAX_ENUM_KHR;
    uint32_t refresh_ns = 0;

    int64_t asked_ns = 0;
    // When the mode was last recorded, and for which capture.
    int64_t told_ns = 0;
    uint32_t told_capture = 0;
    std::deque<UnshownFrame> unshown;
  };

  static VKAPI_ATTR VkResult VKAPI_CALL get_past_timing(VkDevice handle, VkSwapchainKHR swapchain,
                                                        uint32_t* count,
                                                        VkPastPresentationTimingGOOGLE* timings);
  Swapchain& find(VkSwapchainKHR handle);
  void ask_driver_for_refresh(VkSwapchainKHR handle, Swapchain& swapchain) const;
  void tell_mode(Swapchain& swapchain, uint32_t window, uint32_t capture, int64_t now);
  void add_timings(VkSwapchainKHR handle, std::span<const VkPastPresentationTimingGOOGLE> timings);

  TimingUser timing_user_;
  Device* device_ = nullptr;
  PFN_vkGetPastPresentationTimingGOOGLE inner_get_past_timing_ = nullptr;
  std::mutex mutex_;
  std::map<VkSwapchainKHR, Swapchain> swapchains_;
  EventWriter events_;
};

std::unique_ptr<DeviceModule> plan_display(DevicePlan& plan, const Options& options);

inline DisplayWatch& display_of(const Device& device) {
  return *device.module<DisplayWatch>(ModuleId::kDisplay);
}

}  // namespace sightline::layer
