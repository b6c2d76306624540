// The program's swapchain and presents, as the HUD and forced vsync need them. Its own structs are never
// written to.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/options.h"
#include "layer/chain_copy.h"
#include "layer/device.h"
#include "layer/hud/palette.h"

namespace sightline::layer::hud {

class SwapchainPlan {
 public:
  SwapchainPlan(const Device& device, const VkSwapchainCreateInfoKHR& original, bool wants_hud, Vsync vsync);

  const VkSwapchainCreateInfoKHR& create_info() const { return info_; }
  bool has_changes() const;
  // For a second try, after the driver has refused the changes.
  void drop_changes();

  // Nothing if the HUD is not to be drawn.
  const std::optional<Palette>& palette() const { return palette_; }
  const std::optional<VkPresentModeKHR>& forced_mode() const { return forced_mode_; }
  const std::vector<std::string>& problems() const { return problems_; }

 private:
  bool is_shared() const;
  // These two return why not, or nothing.
  std::string_view plan_hud();
  std::string_view plan_vsync(bool on);
  bool allow_mode(VkPresentModeKHR mode, const VkSwapchainPresentModesCreateInfoEXT& listed);

  const Device& device_;
  const VkSwapchainCreateInfoKHR& original_;
  VkSwapchainCreateInfoKHR info_;
  ChainCopy chain_;
  std::vector<VkPresentModeKHR> modes_;
  std::optional<Palette> palette_;
  std::optional<VkPresentModeKHR> forced_mode_;
  std::vector<std::string> problems_;
};

class PresentPlan {
 public:
  explicit PresentPlan(const VkPresentInfoKHR& original);

  const VkPresentInfoKHR& info() const { return info_; }
  // Each is for the swapchain at `index`, and false if an unknown struct in the chain is in the way.
  bool force_mode(uint32_t index, VkPresentModeKHR mode);
  // With VK_KHR_incremental_present, the display may take only the regions that are said to have changed.
  bool add_changed_region(uint32_t index, VkRectLayerKHR region);
  // One for each swapchain. The chain must have none yet.
  void add_times(std::vector<VkPresentTimeGOOGLE> times);
  void wait_only_for(VkSemaphore semaphore) noexcept;

 private:
  VkPresentInfoKHR info_;
  ChainCopy chain_;
  VkSemaphore semaphore_{};
  std::vector<VkPresentModeKHR> modes_;
  std::vector<VkPresentTimeGOOGLE> times_;
  std::vector<VkPresentRegionKHR> regions_;
  std::list<std::vector<VkRectLayerKHR>> rectangles_;
};

}  // namespace sightline::layer::hud
