// The Vulkan objects that drawing the HUD needs. All calls go to the next layer, so the program's figures
// never see them.
#pragma once

#include <vulkan/vulkan_core.h>

#include <functional>
#include <vector>

#include "layer/device.h"

namespace sightline::layer::hud {

// Destroys what it made, last to first.
class OwnedObjects {
 public:
  explicit OwnedObjects(const Device& device) : device_(device) {}
  OwnedObjects(const OwnedObjects&) = delete;
  ~OwnedObjects();

  // Once one has failed, the others do nothing and give null handles, so a caller checks once at the end.
  bool failed() const { return failed_; }
  void check(VkResult result) { failed_ = failed_ || result != VK_SUCCESS; }

  template <class Handle>
  using Destroy = void (*)(VkDevice, Handle, const VkAllocationCallbacks*);

  template <class Info, class Handle>
  Handle create(VkResult (*make)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                Destroy<Handle> destroy, const Info& info) {
    Handle object{};
    if (!failed_) check(make(device_.handle, &info, nullptr, &object));
    return adopt(object, destroy);
  }

  template <class Handle>
  Handle adopt(Handle object, Destroy<Handle> destroy) {
    if (failed_) return {};
    destructors_.emplace_back(
        [device = device_.handle, object, destroy] { destroy(device, object, nullptr); });
    return object;
  }

  VkSemaphore create_semaphore();
  // With `mapped` it is in coherent host memory, and otherwise in the device's own.
  VkBuffer create_buffer(VkDeviceSize size, VkBufferUsageFlags usage, void** mapped = nullptr);

 private:
  const Device& device_;
  std::vector<std::function<void()>> destructors_;
  bool failed_ = false;
};

// Shared by all that one submit uses.
class Fence {
 public:
  explicit Fence(const Device& device);

  // Null if it could not be made.
  VkFence handle() const { return handle_; }
  bool is_signalled() const;
  // For a limited time, in case the GPU hangs. False if the work may still be running.
  bool wait() const;
  // Its submit failed, so there is nothing to wait for.
  void abandon() { abandoned_ = true; }
  bool reset();

 private:
  const Device& device_;
  OwnedObjects objects_;
  VkFence handle_;
  bool abandoned_ = false;
};

// The push constants of hud.comp.
struct ShaderStep {
  uint32_t plane;
  uint32_t row_words;
  uint32_t region_words;
  uint32_t drawn_width;
  uint32_t drawn_height;
};

struct Pipeline {
  Pipeline(const Device& device, uint32_t bytes_per_pixel);

  OwnedObjects objects;
  VkDescriptorSetLayout set_layout{};
  VkPipelineLayout layout{};
  VkPipeline paint{};
  VkPipeline mend{};
};

}  // namespace sightline::layer::hud
