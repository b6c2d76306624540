// The device, and all that the recording threads share.
#pragma once

#include <vulkan/vulkan.h>

#include <array>
#include <string>
#include <string_view>

namespace sightline::benchmark {

[[noreturn]] void fail(std::string_view message);
// Ends the program on an error: there is nothing left to measure.
void check(VkResult result, std::string_view action);

using Corner = std::array<float, 2>;

class Scene {
 public:
  static constexpr VkExtent2D kExtent = {64, 64};
  static constexpr VkImageSubresourceRange kWholeImage = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

  Scene();
  Scene(const Scene&) = delete;
  Scene& operator=(const Scene&) = delete;
  ~Scene();

  void submit_and_wait(const VkSubmitInfo& submit) const;

  VkPhysicalDeviceProperties properties{};
  std::string driver;
  uint32_t queue_family = 0;
  VkDevice device = VK_NULL_HANDLE;
  VkImage image = VK_NULL_HANDLE;
  VkImageView view = VK_NULL_HANDLE;
  VkPipelineLayout layout = VK_NULL_HANDLE;
  VkPipeline pipeline = VK_NULL_HANDLE;

 private:
  void choose_gpu();
  void create_device();
  void create_target();
  void create_pipeline();

  VkInstance instance_ = VK_NULL_HANDLE;
  VkPhysicalDevice gpu_ = VK_NULL_HANDLE;
  VkQueue queue_ = VK_NULL_HANDLE;
  VkFence fence_ = VK_NULL_HANDLE;
  VkDeviceMemory memory_ = VK_NULL_HANDLE;
};

}  // namespace sightline::benchmark
