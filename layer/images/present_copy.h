// A submit of our own that copies a swapchain's image just before it is presented, whole or as a thumbnail.
#pragma once

#include "layer/images/copy_steps.h"
#include "layer/images/staging.h"

namespace sightline::layer::images {

// The images and the buffer through which a swapchain's thumbnails go.
class Shrinker {
 public:
  // Why there can be no thumbnails of such images on such a queue, if so.
  static std::string_view obstacle(const Device& device, VkFormat format, VkQueueFlags queue);

  Shrinker(const Device& device, VkFormat format, VkExtent2D size);

  bool failed() const { return objects_.failed(); }
  VkExtent2D size() const { return size_; }
  // Red, green, blue and alpha.
  const char* pixels() const { return buffer_.data; }
  // The source is in the layout for a source of copies.
  void record(const CopySteps& steps, VkImage source) const;

 private:
  VkExtent2D source_size_;
  VkExtent2D size_;
  // The thumbnail is the last, and each before it is twice as large: a blit reads only four texels for each.
  uint32_t levels_ = 1;
  VkFilter first_filter_;
  hud::OwnedObjects objects_;
  VkImage image_;
  HostBuffer buffer_;
};

class PresentCopy {
 public:
  PresentCopy(const Device& device, uint32_t family);

  uint32_t family() const { return family_; }
  const hud::Fence& fence() const { return fence_; }

  // `copy` finds the image in the layout for a source of copies. If this fails, nothing has been submitted.
  bool submit(VkQueue queue, VkImage image, std::span<const VkSemaphore> waits, VkSemaphore signal,
              const std::function<void(const CopySteps&)>& copy);

 private:
  const Device& device_;
  uint32_t family_;
  hud::Fence fence_;
  hud::OwnedObjects objects_;
  VkCommandBuffer commands_{};
};

}  // namespace sightline::layer::images
