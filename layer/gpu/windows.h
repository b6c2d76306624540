#pragma once

#include <vulkan/vulkan_core.h>

#include <algorithm>
#include <vector>

namespace sightline::layer {

// Counts one device's presents by window, so that frame numbers go on when a swapchain is recreated.
class Windows {
 public:
  struct Present {
    uint32_t window;
    uint64_t number;
  };

  bool any() const { return !windows_.empty(); }

  uint32_t add_swapchain(VkSwapchainKHR swapchain, VkSurfaceKHR surface) {
    auto window =
        std::find_if(windows_.begin(), windows_.end(), [&](const Window& w) { return w.surface == surface; });
    // Some programs recreate the surface too.
    if (window == windows_.end()) {
      window = std::find_if(windows_.begin(), windows_.end(),
                            [](const Window& w) { return w.swapchains.empty(); });
    }
    Window& chosen = window != windows_.end() ? *window : windows_.emplace_back();
    chosen.surface = surface;
    chosen.swapchains.push_back(swapchain);
    return static_cast<uint32_t>(&chosen - windows_.data()) + 1;
  }

  void remove_swapchain(VkSwapchainKHR swapchain) {
    for (Window& window : windows_) std::erase(window.swapchains, swapchain);
  }

  Present count_present(VkSwapchainKHR swapchain) {
    for (uint32_t i = 0; i < windows_.size(); ++i) {
      if (std::ranges::count(windows_[i].swapchains, swapchain) != 0) return {i + 1, ++windows_[i].presents};
    }
    // It was made by a command that we do not follow.
    windows_.push_back({VK_NULL_HANDLE, {swapchain}, 1});
    return {static_cast<uint32_t>(windows_.size()), 1};
  }

 private:
  struct Window {
    VkSurfaceKHR surface = VK_NULL_HANDLE;
    std::vector<VkSwapchainKHR> swapchains;
    uint64_t presents = 0;
  };

  std::vector<Window> windows_;
};

}  // namespace sightline::layer
