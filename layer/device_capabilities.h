#pragma once

#include <optional>
#include <string>
#include <vector>

#include "layer/chain_copy.h"
#include "layer/instance.h"
#include "layer/struct_chain.h"

namespace sightline::layer {

// How a queue family's timestamps get reset and read.
enum class Timing : uint8_t {
  kNone,
  // By command buffers of ours around each batch.
  kCopied,
  // By the host, on queues that can write timestamps but neither reset nor copy them.
  kHostRead,
};

struct QueueFamily {
  VkQueueFlags flags;
  Timing timing;
};

struct DeviceCapabilities {
  std::string name;
  std::string driver;
  // As the program sees it, such as "Vulkan 1.3" or "Direct3D through DXVK".
  std::string api;
  // It is made of several GPUs.
  bool is_group = false;
  std::vector<QueueFamily> families;
  VkPhysicalDeviceMemoryProperties memory{};
  double timestamp_period = 1;
  // The fewest of any timed family, so that all of them wrap together.
  uint32_t timestamp_bits = 64;
  // Lavapipe takes a timestamp when it next rasterizes, which is after the geometry of the work that follows.
  bool defers_timestamps = false;
  bool can_calibrate = false;
  // The driver can read CLOCK_MONOTONIC in the same moment as its own clock.
  bool calibrates_monotonic = false;
  // Of the extensions that only we enabled. The program must not find them.
  std::vector<std::string_view> hidden_commands;

  // The first of the allowed types that has all the properties.
  std::optional<uint32_t> memory_type(uint32_t allowed, VkMemoryPropertyFlags wanted) const;
};

// The program's VkDeviceCreateInfo plus what timing needs. The program's own structs are never written to.
class DevicePlan {
 public:
  // Without `may_extend`, the plan makes do with what the program enabled.
  DevicePlan(const Instance& instance, VkPhysicalDevice physical, const VkDeviceCreateInfo& original,
             bool may_extend);
  DevicePlan(const DevicePlan&) = delete;

  const VkDeviceCreateInfo& create_info() const { return info_; }
  const DeviceCapabilities& capabilities() const { return capabilities_; }
  const Instance& instance() const { return instance_; }
  VkPhysicalDevice physical() const { return physical_; }

  bool is_supported(std::string_view extension) const;
  // Each returns whether the device will have it, be it through the program or through us. The commands of an
  // extension that only we enabled are hidden from the program.
  bool enable(const char* extension, std::initializer_list<std::string_view> commands = {});
  bool enable_feature(VkBool32 VkPhysicalDeviceFeatures::*feature);
  // For a struct that no core version has taken in.
  template <class Features>
  bool enable_feature(VkStructureType type, VkBool32 Features::*feature) {
    const Features* given = find_in_chain<Features>(info_.pNext, type);
    if (given != nullptr && given->*feature != 0) return true;
    if (!may_extend_ || instance_.get_features2 == nullptr) return false;
    Features supported{type};
    VkPhysicalDeviceFeatures2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &supported};
    instance_.get_features2(physical_, &all);
    if (supported.*feature == 0) return false;
    Features* own = given != nullptr ? chain_.copy_through(info_.pNext, given)
                                     : chain_.prepend<Features>(info_.pNext, type);
    if (own != nullptr) own->*feature = VK_TRUE;
    return own != nullptr;
  }
  bool enable_host_reset();

 private:
  void describe(const Instance& instance, VkPhysicalDevice physical);
  void plan_families(const Instance& instance, VkPhysicalDevice physical);
  void plan_calibration(const Instance& instance, VkPhysicalDevice physical);

  const Instance& instance_;
  VkPhysicalDevice physical_;
  bool may_extend_;
  VkDeviceCreateInfo info_;
  DeviceCapabilities capabilities_;
  std::vector<VkExtensionProperties> supported_;
  std::vector<const char*> extensions_;
  VkPhysicalDeviceFeatures features_{};
  ChainCopy chain_;
};

}  // namespace sightline::layer
