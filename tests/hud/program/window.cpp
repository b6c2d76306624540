#include "hud/program/window.h"

#include <vulkan/vulkan_xcb.h>

#include <cstdlib>
#include <utility>

namespace sightline::harness {
namespace {

// The layout of VkXlibSurfaceCreateInfoKHR, without the macros of Xlib's headers.
struct XlibSurfaceInfo {
  VkStructureType type;
  const void* next;
  VkFlags flags;
  void* display;
  unsigned long window;
};

void await_server(xcb_connection_t* connection) {
  std::free(xcb_get_input_focus_reply(connection, xcb_get_input_focus(connection), nullptr));
}

}  // namespace

TestWindow::TestWindow(const Instance& instance, Device& device, xcb_connection_t* connection,
                       void* xlib_display, int16_t left, const VkSwapchainCreateInfoKHR& wanted)
    : instance_(instance),
      device_(device),
      connection_(connection),
      window_(xcb_generate_id(connection)),
      info_(wanted),
      acquired_(device.create_semaphore(VK_SEMAPHORE_TYPE_BINARY)) {
  const xcb_screen_t& screen = *xcb_setup_roots_iterator(xcb_get_setup(connection)).data;
  xcb_create_window(connection, XCB_COPY_FROM_PARENT, window_, screen.root, left, 0, 1, 1, 0,
                    XCB_WINDOW_CLASS_INPUT_OUTPUT, screen.root_visual, 0, nullptr);
  xcb_map_window(connection, window_);
  xcb_set_input_focus(connection, XCB_INPUT_FOCUS_NONE, window_, XCB_CURRENT_TIME);
  await_server(connection);
  if (xlib_display != nullptr) {
    using Create = VkResult (*)(VkInstance, const XlibSurfaceInfo*, const void*, VkSurfaceKHR*);
    const XlibSurfaceInfo info{VK_STRUCTURE_TYPE_XLIB_SURFACE_CREATE_INFO_KHR, nullptr, 0, xlib_display,
                               window_};
    check(reinterpret_cast<Create>(vkGetInstanceProcAddr(instance.handle(), "vkCreateXlibSurfaceKHR"))(
        instance.handle(), &info, nullptr, &info_.surface));
  } else {
    const VkXcbSurfaceCreateInfoKHR info{VK_STRUCTURE_TYPE_XCB_SURFACE_CREATE_INFO_KHR, nullptr, 0,
                                         connection, window_};
    check(vkCreateXcbSurfaceKHR(instance.handle(), &info, nullptr, &info_.surface));
  }
  resize(wanted.imageExtent);
}

TestWindow::~TestWindow() {
  vkDestroySwapchainKHR(device_.handle(), swapchain_, nullptr);
  vkDestroySurfaceKHR(instance_.handle(), info_.surface, nullptr);
}

// The program's own work has finished, but it does not wait for an idle device.
void TestWindow::resize(VkExtent2D size) {
  const uint32_t sides[] = {size.width, size.height};
  xcb_configure_window(connection_, window_, XCB_CONFIG_WINDOW_WIDTH | XCB_CONFIG_WINDOW_HEIGHT, sides);
  await_server(connection_);
  VkSurfaceCapabilitiesKHR capabilities;
  check(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(device_.physical(), info_.surface, &capabilities));
  info_.minImageCount = capabilities.minImageCount + 1;
  info_.imageExtent = size;
  info_.oldSwapchain = swapchain_;
  check(vkCreateSwapchainKHR(device_.handle(), &info_, nullptr, &swapchain_));
  vkDestroySwapchainKHR(device_.handle(), info_.oldSwapchain, nullptr);
  uint32_t count = 0;
  check(vkGetSwapchainImagesKHR(device_.handle(), swapchain_, &count, nullptr));
  std::vector<VkImage> handles(count);
  check(vkGetSwapchainImagesKHR(device_.handle(), swapchain_, &count, handles.data()));
  images_.clear();
  for (VkImage handle : handles)
    images_.push_back({handle, device_.create_semaphore(VK_SEMAPHORE_TYPE_BINARY)});
}

VkSemaphore TestWindow::acquire() {
  require(vkAcquireNextImageKHR(device_.handle(), swapchain_, UINT64_MAX, acquired_, {}, &index_) >= 0,
          "no image");
  return acquired_;
}

void TestWindow::change_layout(Commands& commands, VkImageLayout layout) {
  Image& image = images_[index_];
  const VkImageMemoryBarrier barrier{VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                     nullptr,
                                     VK_ACCESS_MEMORY_WRITE_BIT,
                                     layout == VK_IMAGE_LAYOUT_PRESENT_SRC_KHR
                                         ? 0U
                                         : VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT,
                                     image.layout,
                                     layout,
                                     VK_QUEUE_FAMILY_IGNORED,
                                     VK_QUEUE_FAMILY_IGNORED,
                                     image.handle,
                                     {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
  vkCmdPipelineBarrier(commands.handle(), VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr, 0, nullptr, 1, &barrier);
  image.layout = layout;
}

void TestWindow::draw(Commands& commands, bool keeps, VkBuffer patch) {
  constexpr VkImageLayout kWritable = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
  Image& image = images_[index_];
  if (!keeps || image.layout == VK_IMAGE_LAYOUT_UNDEFINED) {
    constexpr VkClearColorValue kBlue{{0, 0, 1, 1}};
    constexpr VkImageSubresourceRange kWhole{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
    change_layout(commands, kWritable);
    vkCmdClearColorImage(commands.handle(), image.handle, kWritable, &kBlue, 1, &kWhole);
  }
  if (patch != VK_NULL_HANDLE && !std::exchange(image.is_patched, true)) {
    const VkBufferImageCopy copy{0,
                                 0,
                                 0,
                                 {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                 {kPatch.offset.x, kPatch.offset.y, 0},
                                 {kPatch.extent.width, kPatch.extent.height, 1}};
    change_layout(commands, kWritable);
    vkCmdCopyBufferToImage(commands.handle(), patch, image.handle, kWritable, 1, &copy);
  }
  change_layout(commands, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
}

bool TestWindow::read_back(Commands& commands, VkBuffer target) {
  const Image& image = images_[index_];
  if (image.layout == VK_IMAGE_LAYOUT_UNDEFINED) return false;
  const VkBufferImageCopy copy{0,  0,
                               0,  {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                               {}, {info_.imageExtent.width, info_.imageExtent.height, 1}};
  change_layout(commands, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
  vkCmdCopyImageToBuffer(commands.handle(), image.handle, image.layout, target, 1, &copy);
  commands.barrier();
  return true;
}

}  // namespace sightline::harness
