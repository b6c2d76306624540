// A Vulkan 1.3 instance and device for offscreen test programs.
#pragma once

#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include "harness/outcome.h"

// An extension's device function, which the loader does not export.
#define HARNESS_FUNCTION(device, name) reinterpret_cast<PFN_##name>((device).function(#name))

namespace sightline::harness {

class Instance {
 public:
  // Debug utils are always on. Skips the program if one of the extensions is missing.
  explicit Instance(std::vector<const char*> extensions = {});
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance();

  VkInstance handle() const { return handle_; }
  // A discrete GPU if there is one.
  VkPhysicalDevice best_device() const;

 private:
  VkInstance handle_{};
};

struct Queue {
  VkQueue handle{};
  uint32_t family = 0;
  VkQueueFlags flags = 0;
  uint32_t timestamp_bits = 0;

  bool is_transfer_only() const { return (flags & (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT)) == 0; }
};

struct Buffer {
  VkBuffer handle{};
  // Zeroed, mapped and coherent.
  void* data = nullptr;
  // 0 unless its usage asks for one.
  VkDeviceAddress address = 0;
};

struct DeviceSetup {
  // The program is skipped if one is missing.
  std::vector<const char*> extensions;
  // Goes after the harness's own feature structs.
  void* more_features = nullptr;
  // Takes the place of the harness's feature structs.
  const void* whole_chain = nullptr;
  bool device_addresses = false;
};

class Device {
 public:
  explicit Device(const Instance& instance, const DeviceSetup& setup = {});
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  // Destroys all that it owns, without waiting for the GPU.
  ~Device();

  VkDevice handle() const { return handle_; }
  VkPhysicalDevice physical() const { return physical_; }
  const VkPhysicalDeviceProperties& properties() const { return properties_; }
  // Up to two of each family that can draw, dispatch or copy. The first can draw.
  const std::vector<Queue>& queues() const { return queues_; }
  const Queue& main_queue() const { return queues_.front(); }
  PFN_vkVoidFunction function(const char* name) const;

  void on_destruction(std::function<void()> action);

  // The device owns what these return.
  template <class Info, class Handle>
  Handle create(VkResult (*make)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*), const Info& info) {
    Handle object{};
    check(make(handle_, &info, nullptr, &object));
    on_destruction([this, destroy, object] { destroy(handle_, object, nullptr); });
    return object;
  }
  VkDeviceMemory allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags flags,
                          const void* chain = nullptr);
  Buffer create_buffer(VkDeviceSize size, VkBufferUsageFlags usage);
  VkFence create_fence();
  VkSemaphore create_semaphore(VkSemaphoreType type);
  VkQueryPool create_query_pool(VkQueryType type, uint32_t count,
                                VkQueryPipelineStatisticFlags statistics = 0);

  // Leaves the fence reset.
  void wait(VkFence fence) const;
  void set_name(VkObjectType type, const void* object, const char* name) const;

 private:
  void create_device(const DeviceSetup& setup, const std::vector<VkDeviceQueueCreateInfo>& queues);

  VkPhysicalDevice physical_;
  VkPhysicalDeviceProperties properties_{};
  VkDevice handle_{};
  std::vector<Queue> queues_;
  std::mutex mutex_;
  std::vector<std::function<void()>> destructors_;
};

}  // namespace sightline::harness
