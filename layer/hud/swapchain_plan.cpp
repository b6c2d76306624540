#include "layer/hud/swapchain_plan.h"

#include <algorithm>

#include "base/text.h"
#include "layer/struct_chain.h"

namespace sightline::layer::hud {
namespace {

size_t size_in_swapchain_chain(VkStructureType type) {
  switch (type) {
    case VK_STRUCTURE_TYPE_DEVICE_GROUP_PRESENT_INFO_KHR:
      return sizeof(VkDeviceGroupPresentInfoKHR);
    case VK_STRUCTURE_TYPE_DEVICE_GROUP_SWAPCHAIN_CREATE_INFO_KHR:
      return sizeof(VkDeviceGroupSwapchainCreateInfoKHR);
    case VK_STRUCTURE_TYPE_DISPLAY_PRESENT_INFO_KHR:
      return sizeof(VkDisplayPresentInfoKHR);
    case VK_STRUCTURE_TYPE_IMAGE_COMPRESSION_CONTROL_EXT:
      return sizeof(VkImageCompressionControlEXT);
    case VK_STRUCTURE_TYPE_IMAGE_FORMAT_LIST_CREATE_INFO:
      return sizeof(VkImageFormatListCreateInfo);
    case VK_STRUCTURE_TYPE_PRESENT_ID_KHR:
      return sizeof(VkPresentIdKHR);
    case VK_STRUCTURE_TYPE_PRESENT_REGIONS_KHR:
      return sizeof(VkPresentRegionsKHR);
    case VK_STRUCTURE_TYPE_PRESENT_TIMES_INFO_GOOGLE:
      return sizeof(VkPresentTimesInfoGOOGLE);
    case VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_FENCE_INFO_EXT:
      return sizeof(VkSwapchainPresentFenceInfoEXT);
    case VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_MODE_INFO_EXT:
      return sizeof(VkSwapchainPresentModeInfoEXT);
    case VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_MODES_CREATE_INFO_EXT:
      return sizeof(VkSwapchainPresentModesCreateInfoEXT);
    case VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_SCALING_CREATE_INFO_EXT:
      return sizeof(VkSwapchainPresentScalingCreateInfoEXT);
    default:
      return 0;
  }
}

bool has_mode(std::span<const VkPresentModeKHR> modes, VkPresentModeKHR mode) {
  return std::find(modes.begin(), modes.end(), mode) != modes.end();
}

}  // namespace

SwapchainPlan::SwapchainPlan(const Device& device, const VkSwapchainCreateInfoKHR& original, bool wants_hud,
                             Vsync vsync)
    : device_(device), original_(original), info_(original), chain_(size_in_swapchain_chain) {
  if (const std::string_view reason = wants_hud ? plan_hud() : ""; !reason.empty()) {
    problems_.push_back(concat("The HUD is not drawn, because ", reason, "."));
  }
  const bool on = vsync == Vsync::kOn;
  if (const std::string_view reason = vsync != Vsync::kProgram ? plan_vsync(on) : ""; !reason.empty()) {
    problems_.push_back(concat("Vsync cannot be forced ", on ? "on" : "off", ", because ", reason, "."));
  }
}

bool SwapchainPlan::has_changes() const {
  return info_.imageUsage != original_.imageUsage || info_.presentMode != original_.presentMode;
}

void SwapchainPlan::drop_changes() {
  info_ = original_;
  // The failed try has retired it.
  info_.oldSwapchain = VK_NULL_HANDLE;
  palette_.reset();
  forced_mode_.reset();
  problems_.emplace_back(
      "The HUD is not drawn and vsync is not forced, because the driver refused the changed swapchain.");
}

bool SwapchainPlan::is_shared() const {
  return info_.presentMode == VK_PRESENT_MODE_SHARED_DEMAND_REFRESH_KHR ||
         info_.presentMode == VK_PRESENT_MODE_SHARED_CONTINUOUS_REFRESH_KHR;
}

std::string_view SwapchainPlan::plan_hud() {
  if (is_shared()) return "the program shares one image with the display";
  if ((info_.flags & VK_SWAPCHAIN_CREATE_PROTECTED_BIT_KHR) != 0) return "the program's images are protected";
  if (device_.capabilities.is_group) return "the device is a group of several GPUs";
  constexpr VkImageUsageFlags kCopies = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
  VkSurfaceCapabilitiesKHR surface{};
  if (instance_of(device_.physical).get_surface_capabilities(device_.physical, info_.surface, &surface) !=
          VK_SUCCESS ||
      (surface.supportedUsageFlags & kCopies) != kCopies) {
    return "the window's images cannot be copied to and from";
  }
  palette_ = make_palette(info_.imageFormat, info_.imageColorSpace);
  if (!palette_) return "it does not know the window's pixel format or colour space";
  info_.imageUsage |= kCopies;
  return {};
}

std::string_view SwapchainPlan::plan_vsync(bool on) {
  if (is_shared()) return "the program shares one image with the display";
  const auto supported = enumerate<VkPresentModeKHR>([&](uint32_t* count, VkPresentModeKHR* items) {
    instance_of(device_.physical).get_present_modes(device_.physical, info_.surface, count, items);
  });
  const auto* listed = find_in_chain<VkSwapchainPresentModesCreateInfoEXT>(
      info_.pNext, VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_MODES_CREATE_INFO_EXT);
  std::string_view reason = "the window has no present mode for that";
  // Mailbox does not hold the program back either, and is all that some compositors offer.
  for (const VkPresentModeKHR mode :
       on ? std::vector{VK_PRESENT_MODE_FIFO_KHR}
          : std::vector{VK_PRESENT_MODE_IMMEDIATE_KHR, VK_PRESENT_MODE_MAILBOX_KHR}) {
    if (!has_mode(supported, mode)) continue;
    if (listed == nullptr || allow_mode(mode, *listed)) {
      forced_mode_ = info_.presentMode = mode;
      return {};
    }
    reason = "the program switches among present modes that exclude it";
  }
  return reason;
}

// The program's own modes stay in the list, so that a present that we cannot change is still valid.
bool SwapchainPlan::allow_mode(VkPresentModeKHR mode, const VkSwapchainPresentModesCreateInfoEXT& listed) {
  modes_.assign(listed.pPresentModes, listed.pPresentModes + listed.presentModeCount);
  if (has_mode(modes_, mode)) return true;
  const auto query = instance_of(device_.physical).get_surface_capabilities2;
  if (query == nullptr) return false;
  std::array<VkPresentModeKHR, 16> room{};
  VkSurfacePresentModeCompatibilityEXT compatible{VK_STRUCTURE_TYPE_SURFACE_PRESENT_MODE_COMPATIBILITY_EXT,
                                                  nullptr, room.size(), room.data()};
  VkSurfaceCapabilities2KHR capabilities{VK_STRUCTURE_TYPE_SURFACE_CAPABILITIES_2_KHR, &compatible};
  const VkSurfacePresentModeEXT asked{VK_STRUCTURE_TYPE_SURFACE_PRESENT_MODE_EXT, nullptr, mode};
  const VkPhysicalDeviceSurfaceInfo2KHR surface{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SURFACE_INFO_2_KHR, &asked,
                                                info_.surface};
  if (query(device_.physical, &surface, &capabilities) != VK_SUCCESS) return false;
  const auto goes_with_it = [&](VkPresentModeKHR other) {
    return has_mode(std::span(room).first(compatible.presentModeCount), other);
  };
  if (!std::all_of(modes_.begin(), modes_.end(), goes_with_it)) return false;
  auto* copy = chain_.copy_through(info_.pNext, &listed);
  if (copy == nullptr) return false;
  modes_.push_back(mode);
  copy->presentModeCount = static_cast<uint32_t>(modes_.size());
  copy->pPresentModes = modes_.data();
  info_.minImageCount = std::max(info_.minImageCount, capabilities.surfaceCapabilities.minImageCount);
  return true;
}

PresentPlan::PresentPlan(const VkPresentInfoKHR& original)
    : info_(original), chain_(size_in_swapchain_chain) {}

bool PresentPlan::force_mode(uint32_t index, VkPresentModeKHR mode) {
  const auto* asked = find_in_chain<VkSwapchainPresentModeInfoEXT>(
      info_.pNext, VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_MODE_INFO_EXT);
  if (asked == nullptr || asked->pPresentModes[index] == mode) return true;
  if (asked->pPresentModes != modes_.data()) {
    modes_.assign(asked->pPresentModes, asked->pPresentModes + asked->swapchainCount);
    auto* copy = chain_.copy_through(info_.pNext, asked);
    if (copy == nullptr) return false;
    copy->pPresentModes = modes_.data();
  }
  modes_[index] = mode;
  return true;
}

bool PresentPlan::add_changed_region(uint32_t index, VkRectLayerKHR region) {
  const auto* given = find_in_chain<VkPresentRegionsKHR>(info_.pNext, VK_STRUCTURE_TYPE_PRESENT_REGIONS_KHR);
  if (given == nullptr || given->pRegions == nullptr) return true;
  const VkPresentRegionKHR own = given->pRegions[index];
  // That stands for the whole image.
  if (own.rectangleCount == 0 || own.pRectangles == nullptr) return true;
  if (given->pRegions != regions_.data()) {
    regions_.assign(given->pRegions, given->pRegions + given->swapchainCount);
    auto* copy = chain_.copy_through(info_.pNext, given);
    if (copy == nullptr) return false;
    copy->pRegions = regions_.data();
  }
  auto& rectangles = rectangles_.emplace_back(own.pRectangles, own.pRectangles + own.rectangleCount);
  rectangles.push_back(region);
  regions_[index] = {own.rectangleCount + 1, rectangles.data()};
  return true;
}

void PresentPlan::add_times(std::vector<VkPresentTimeGOOGLE> times) {
  times_ = std::move(times);
  auto* added =
      chain_.prepend<VkPresentTimesInfoGOOGLE>(info_.pNext, VK_STRUCTURE_TYPE_PRESENT_TIMES_INFO_GOOGLE);
  added->swapchainCount = static_cast<uint32_t>(times_.size());
  added->pTimes = times_.data();
}

void PresentPlan::wait_only_for(VkSemaphore semaphore) noexcept {
  semaphore_ = semaphore;
  info_.waitSemaphoreCount = 1;
  info_.pWaitSemaphores = &semaphore_;
}

}  // namespace sightline::layer::hud
