// Usage: sightline-scenes GROUP FRAMES [reused] [simultaneous [twice]] [separate]
//
// Draws a group of scenes.h in one submit a frame, and prints a hash of each scene's result in each frame.
#include <algorithm>
#include <cstring>

#include "base/text.h"
#include "images/program/stage.h"

int main(int count, char** words) {
  using namespace sightline;
  harness::require(count >= 3, "it needs a group and a number of frames");
  const auto has = [&](std::string_view word) {
    return std::find(words, words + count, word) != words + count;
  };
  const bool is_reused = has("reused");
  VkPhysicalDeviceVulkan13Features features13{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                              .synchronization2 = VK_TRUE,
                                              .dynamicRendering = VK_TRUE,
                                              .maintenance4 = VK_TRUE};
  VkPhysicalDeviceVulkan12Features features12{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
      .pNext = &features13,
      .imagelessFramebuffer = VK_TRUE,
      .separateDepthStencilLayouts = has("separate") ? VK_TRUE : VK_FALSE};
  const VkPhysicalDeviceVulkan11Features features{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
      .pNext = &features12,
      .multiview = VK_TRUE};
  const harness::Instance instance;
  harness::Device device(
      instance, {.extensions = {VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME}, .whole_chain = &features});
  const harness::Buffer more_blue = device.create_buffer(sizeof(float), VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
  VkFence fence = device.create_fence();

  std::list<scenes::Stage> stages;
  const std::vector<scenes::Scene> all = scenes::all_scenes();
  for (size_t i = 0; i < all.size(); ++i) {
    if (all[i].group != words[1] || !scenes::is_supported(device, all[i])) continue;
    stages.emplace_back(device, all[i], has("separate"), more_blue.handle);
    harness::print_value("scene", i);
  }
  const VkCommandBufferUsageFlags usage = has("simultaneous") ? VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT
                                          : is_reused         ? 0
                                                              : VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT;
  for (uint32_t frame = 1; frame <= parse_number<uint32_t>(words[2]).value(); ++frame) {
    const float blue = static_cast<float>(frame) * scenes::kBluePerFrame;
    std::memcpy(more_blue.data, &blue, sizeof blue);
    std::vector<VkCommandBuffer> buffers;
    for (scenes::Stage& stage : stages) {
      if (frame == 1 || !is_reused) stage.record(usage);
      for (const harness::Commands* commands : stage.primaries()) buffers.push_back(commands->handle());
    }
    if (has("twice")) {
      const std::vector<VkCommandBuffer> again = buffers;
      buffers.insert(buffers.end(), again.begin(), again.end());
    }
    const VkSubmitInfo submit{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                              .commandBufferCount = static_cast<uint32_t>(buffers.size()),
                              .pCommandBuffers = buffers.data()};
    harness::check(vkQueueSubmit(device.main_queue().handle, 1, &submit, fence));
    device.wait(fence);
    for (const scenes::Stage& stage : stages) harness::print_value("hash", stage.reader().hash());
  }
}
