#include "layer/images/present_copy.h"

#include "inspect/images/texel_format.h"

namespace sightline::layer::images {
namespace {

constexpr uint32_t kThumbnailSide = 320;
constexpr uint32_t kMostShrinkingLevels = 3;
constexpr VkImageLayout kSourceLayout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
constexpr VkImageLayout kTargetLayout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;

bool has_feature(const Device& device, VkFormat format, VkFormatFeatureFlags feature) {
  VkFormatProperties properties{};
  device.instance->get_format_properties(device.physical, format, &properties);
  return (properties.optimalTilingFeatures & feature) != 0;
}

VkExtent2D thumbnail_size(VkExtent2D size) {
  const uint32_t longest = std::max({size.width, size.height, kThumbnailSide});
  const auto scaled = [&](uint32_t side) {
    return std::max((side * kThumbnailSide + longest / 2) / longest, 1U);
  };
  return {scaled(size.width), scaled(size.height)};
}

VkOffset3D far_corner(VkExtent2D size) {
  return {static_cast<int32_t>(size.width), static_cast<int32_t>(size.height), 1};
}

}  // namespace

std::string_view Shrinker::obstacle(const Device& device, VkFormat format, VkQueueFlags queue) {
  if ((queue & VK_QUEUE_GRAPHICS_BIT) == 0)
    return "The program presents from a queue that cannot scale images.";
  const TexelFormat* texels = find_texel_format(format, Aspect::kColour);
  if (texels == nullptr || texels->is_integer() ||
      !has_feature(device, format, VK_FORMAT_FEATURE_BLIT_SRC_BIT))
    return "The driver cannot scale the window's format.";
  return {};
}

Shrinker::Shrinker(const Device& device, VkFormat format, VkExtent2D size)
    : source_size_(size),
      size_(thumbnail_size(size)),
      first_filter_(has_feature(device, format, VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT)
                        ? VK_FILTER_LINEAR
                        : VK_FILTER_NEAREST),
      objects_(device) {
  const uint32_t longest = std::max(size.width, size.height);
  while (levels_ < kMostShrinkingLevels && kThumbnailSide << levels_ < longest) ++levels_;
  // A blit turns sRGB into linear light, which is also what float windows hold.
  const TexelFormat& texels = *find_texel_format(format, Aspect::kColour);
  const bool is_linear = texels.kind == NumberKind::kSrgb || texels.is_float();
  image_ = create_own_image(device, objects_, is_linear ? VK_FORMAT_R8G8B8A8_SRGB : VK_FORMAT_R8G8B8A8_UNORM,
                            {size_.width << (levels_ - 1), size_.height << (levels_ - 1)}, levels_,
                            VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT);
  buffer_ = create_readable_buffer(device, objects_, VkDeviceSize{4} * size_.width * size_.height);
}

void Shrinker::record(const CopySteps& steps, VkImage source) const {
  constexpr VkImageAspectFlags kColour = VK_IMAGE_ASPECT_COLOR_BIT;
  steps.barrier(layout_change(image_, {kColour, 0, levels_, 0, 1}, VK_IMAGE_LAYOUT_UNDEFINED, kTargetLayout));
  VkImageSubresourceLayers from{kColour, 0, 0, 1};
  VkExtent2D from_size = source_size_;
  for (uint32_t level = 0; level < levels_; ++level) {
    const VkImageSubresourceLayers to{kColour, level, 0, 1};
    const VkExtent2D to_size{size_.width << (levels_ - 1 - level), size_.height << (levels_ - 1 - level)};
    const VkImageBlit blit{from, {{}, far_corner(from_size)}, to, {{}, far_corner(to_size)}};
    steps.next.vkCmdBlitImage(steps.commands, level == 0 ? source : image_, kSourceLayout, image_,
                              kTargetLayout, 1, &blit, level == 0 ? first_filter_ : VK_FILTER_LINEAR);
    steps.barrier(layout_change(image_, {kColour, level, 1, 0, 1}, kTargetLayout, kSourceLayout));
    from = to;
    from_size = to_size;
  }
  steps.copy(image_, from, size_, buffer_.handle, 0);
}

PresentCopy::PresentCopy(const Device& device, uint32_t family)
    : device_(device), family_(family), fence_(device), objects_(device) {
  const DeviceTable& next = device.next;
  VkCommandPool pool =
      objects_.create(next.vkCreateCommandPool, next.vkDestroyCommandPool,
                      VkCommandPoolCreateInfo{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                                              VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, family});
  const VkCommandBufferAllocateInfo buffer{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool,
                                           VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
  if (!objects_.failed()) objects_.check(next.vkAllocateCommandBuffers(device.handle, &buffer, &commands_));
  if (!objects_.failed()) objects_.check(device.set_loader_data(device.handle, commands_));
}

bool PresentCopy::submit(VkQueue queue, VkImage image, std::span<const VkSemaphore> waits, VkSemaphore signal,
                         const std::function<void(const CopySteps&)>& copy) {
  const DeviceTable& next = device_.next;
  const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                       VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  if (objects_.failed() || fence_.handle() == VK_NULL_HANDLE || !fence_.reset() ||
      next.vkBeginCommandBuffer(commands_, &begin) != VK_SUCCESS) {
    return false;
  }
  const CopySteps steps{next, commands_};
  constexpr VkImageSubresourceRange kFirstLayer{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
  steps.barrier(layout_change(image, kFirstLayer, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR, kSourceLayout));
  copy(steps);
  steps.barrier(layout_change(image, kFirstLayer, kSourceLayout, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR));
  steps.show_to_host();
  if (next.vkEndCommandBuffer(commands_) != VK_SUCCESS) return false;
  const std::vector<VkPipelineStageFlags> stages(waits.size(), VK_PIPELINE_STAGE_TRANSFER_BIT);
  const VkSubmitInfo info{VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          nullptr,
                          static_cast<uint32_t>(waits.size()),
                          waits.data(),
                          stages.data(),
                          1,
                          &commands_,
                          1,
                          &signal};
  return next.vkQueueSubmit(queue, 1, &info, fence_.handle()) == VK_SUCCESS;
}

}  // namespace sightline::layer::images
