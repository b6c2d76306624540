#include "scenarios/scenario.h"

namespace sightline::harness {
namespace {

VkSurfaceKHR create_surface(const Instance& instance) {
  const auto create = reinterpret_cast<PFN_vkCreateHeadlessSurfaceEXT>(
      vkGetInstanceProcAddr(instance.handle(), "vkCreateHeadlessSurfaceEXT"));
  const VkHeadlessSurfaceCreateInfoEXT info{VK_STRUCTURE_TYPE_HEADLESS_SURFACE_CREATE_INFO_EXT};
  VkSurfaceKHR surface{};
  check(create(instance.handle(), &info, nullptr, &surface));
  return surface;
}

VkSwapchainKHR create_swapchain(Device& device, VkSurfaceKHR surface) {
  VkSurfaceCapabilitiesKHR capabilities;
  check(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(device.physical(), surface, &capabilities));
  VkSurfaceFormatKHR format;
  uint32_t one = 1;
  require(vkGetPhysicalDeviceSurfaceFormatsKHR(device.physical(), surface, &one, &format) >= 0, "no format");
  return device.create(vkCreateSwapchainKHR, vkDestroySwapchainKHR,
                       VkSwapchainCreateInfoKHR{.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                                .surface = surface,
                                                .minImageCount = capabilities.minImageCount,
                                                .imageFormat = format.format,
                                                .imageColorSpace = format.colorSpace,
                                                .imageExtent = {Canvas::kSide, Canvas::kSide},
                                                .imageArrayLayers = 1,
                                                .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
                                                .preTransform = capabilities.currentTransform,
                                                .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                                                .presentMode = VK_PRESENT_MODE_FIFO_KHR});
}

void headless_surface() {
  Gpu gpu({{VK_KHR_SWAPCHAIN_EXTENSION_NAME}},
          {VK_KHR_SURFACE_EXTENSION_NAME, VK_EXT_HEADLESS_SURFACE_EXTENSION_NAME});
  VkSurfaceKHR surface = create_surface(gpu.instance);
  gpu.device.on_destruction(
      [instance = gpu.instance.handle(), surface] { vkDestroySurfaceKHR(instance, surface, nullptr); });
  // As a game's uploads do, these come before its swapchain.
  draw_frames(gpu.device, 5);
  VkSwapchainKHR swapchain = create_swapchain(gpu.device, surface);
  uint32_t count = 0;
  check(vkGetSwapchainImagesKHR(gpu.device.handle(), swapchain, &count, nullptr));
  std::vector<VkImage> images(count);
  check(vkGetSwapchainImagesKHR(gpu.device.handle(), swapchain, &count, images.data()));

  Canvas canvas(gpu.device, gpu.queue);
  for (int frame = 0; frame < 10; ++frame) {
    uint32_t index = 0;
    check(vkAcquireNextImageKHR(gpu.device.handle(), swapchain, UINT64_MAX, {}, gpu.fence, &index));
    gpu.device.wait(gpu.fence);
    gpu.commands.begin();
    canvas.draw_pass(gpu.commands, 2);
    const VkImageMemoryBarrier presentable{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                           .newLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR,
                                           .image = images[index],
                                           .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    vkCmdPipelineBarrier(gpu.commands.handle(), VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, 0, 0, nullptr, 0, nullptr, 1, &presentable);
    gpu.commands.run();
    const VkPresentInfoKHR present{
        VK_STRUCTURE_TYPE_PRESENT_INFO_KHR, nullptr, 0, nullptr, 1, &swapchain, &index};
    check(vkQueuePresentKHR(gpu.queue.handle, &present));
    note("presents");
  }
  canvas.verify();
  check(vkDeviceWaitIdle(gpu.device.handle()));
}

}  // namespace

std::vector<Scenario> surface_scenarios() {
  return {{"headless_surface", "Ten presents to a surface that has no window", headless_surface}};
}

}  // namespace sightline::harness
