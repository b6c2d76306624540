#pragma once

#include <xcb/xcb.h>

#include "harness/commands.h"

namespace sightline::harness {

// An X11 window and its swapchain, which it fills with one colour.
class TestWindow {
 public:
  // With `xlib_display`, the surface is made through Xlib. `wanted` lacks what the window decides.
  TestWindow(const Instance& instance, Device& device, xcb_connection_t* connection, void* xlib_display,
             int16_t left, const VkSwapchainCreateInfoKHR& wanted);
  TestWindow(const TestWindow&) = delete;
  ~TestWindow();

  VkSwapchainKHR swapchain() const { return swapchain_; }
  uint32_t index() const { return index_; }
  // For the present of the acquired image.
  VkSemaphore rendered() const { return images_[index_].rendered; }

  void resize(VkExtent2D size);
  // Returns the semaphore that it signals.
  VkSemaphore acquire();
  // With `keeps`, each image is filled only once. The patch is drawn once into each, too.
  void draw(Commands& commands, bool keeps, VkBuffer patch);
  // Copies the acquired image as its last present left it. False if it has had none.
  bool read_back(Commands& commands, VkBuffer target);

 private:
  struct Image {
    VkImage handle;
    VkSemaphore rendered;
    VkImageLayout layout = VK_IMAGE_LAYOUT_UNDEFINED;
    bool is_patched = false;
  };

  void change_layout(Commands& commands, VkImageLayout layout);

  const Instance& instance_;
  Device& device_;
  xcb_connection_t* connection_;
  xcb_window_t window_;
  VkSwapchainCreateInfoKHR info_;
  VkSwapchainKHR swapchain_{};
  VkSemaphore acquired_;
  std::vector<Image> images_;
  uint32_t index_ = 0;
};

constexpr VkRectLayerKHR kPatch{{20, 30}, {70, 40}, 0};

}  // namespace sightline::harness
