#include "layer/device_capabilities.h"

#include <optional>

#include "base/text.h"
#include "layer/hooks/hook_table.h"
#include "layer/struct_chain.h"

namespace sightline::layer {
namespace {

size_t size_in_device_chain(VkStructureType type) {
  if (type == VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO) return sizeof(VkLayerDeviceCreateInfo);
  return size_of_device_chain_struct(type);
}

}  // namespace

std::optional<uint32_t> DeviceCapabilities::memory_type(uint32_t allowed,
                                                        VkMemoryPropertyFlags wanted) const {
  for (uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
    if ((allowed >> type & 1) != 0 && (memory.memoryTypes[type].propertyFlags & wanted) == wanted)
      return type;
  }
  return std::nullopt;
}

DevicePlan::DevicePlan(const Instance& instance, VkPhysicalDevice physical,
                       const VkDeviceCreateInfo& original, bool may_extend)
    : instance_(instance),
      physical_(physical),
      may_extend_(may_extend && instance.has_properties2),
      info_(original),
      supported_(enumerate<VkExtensionProperties>([&](uint32_t* count, VkExtensionProperties* items) {
        instance.enumerate_device_extensions(physical, nullptr, count, items);
      })),
      extensions_(original.ppEnabledExtensionNames,
                  original.ppEnabledExtensionNames + original.enabledExtensionCount),
      chain_(size_in_device_chain) {
  describe(instance, physical);
  plan_families(instance, physical);
  plan_calibration(instance, physical);
}

bool DevicePlan::is_supported(std::string_view extension) const {
  return std::any_of(supported_.begin(), supported_.end(),
                     [&](const VkExtensionProperties& item) { return item.extensionName == extension; });
}

bool DevicePlan::enable(const char* extension, std::initializer_list<std::string_view> commands) {
  if (lists_extension(extensions_, extension)) return true;
  if (!may_extend_ || !is_supported(extension)) return false;
  extensions_.push_back(extension);
  info_.enabledExtensionCount = static_cast<uint32_t>(extensions_.size());
  info_.ppEnabledExtensionNames = extensions_.data();
  capabilities_.hidden_commands.insert(capabilities_.hidden_commands.end(), commands);
  return true;
}

bool DevicePlan::enable_feature(VkBool32 VkPhysicalDeviceFeatures::*feature) {
  const auto* chained =
      find_in_chain<VkPhysicalDeviceFeatures2>(info_.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
  const VkPhysicalDeviceFeatures* given = chained != nullptr ? &chained->features : info_.pEnabledFeatures;
  if (given != nullptr && given->*feature != 0) return true;
  VkPhysicalDeviceFeatures supported{};
  instance_.get_features(physical_, &supported);
  if (!may_extend_ || supported.*feature == 0) return false;
  if (chained != nullptr) {
    auto* copy = chain_.copy_through(info_.pNext, chained);
    if (copy != nullptr) copy->features.*feature = VK_TRUE;
    return copy != nullptr;
  }
  if (given != nullptr) features_ = *given;
  features_.*feature = VK_TRUE;
  info_.pEnabledFeatures = &features_;
  return true;
}

void DevicePlan::describe(const Instance& instance, VkPhysicalDevice physical) {
  VkPhysicalDeviceProperties properties{};
  instance.get_properties(physical, &properties);
  instance.get_memory_properties(physical, &capabilities_.memory);
  capabilities_.name = properties.deviceName;
  const uint32_t version =
      std::min(properties.apiVersion, std::max(instance.api_version, VK_API_VERSION_1_0));
  capabilities_.api = instance.translated_api.empty() ? concat("Vulkan ", VK_API_VERSION_MAJOR(version), ".",
                                                               VK_API_VERSION_MINOR(version))
                                                      : std::string(instance.translated_api);
  capabilities_.timestamp_period = properties.limits.timestampPeriod;
  VkPhysicalDeviceDriverProperties driver{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
  if (instance.get_properties2 != nullptr && is_supported(VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME)) {
    VkPhysicalDeviceProperties2 extended{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &driver};
    instance.get_properties2(physical, &extended);
  }
  capabilities_.defers_timestamps = driver.driverID == VK_DRIVER_ID_MESA_LLVMPIPE;
  capabilities_.driver = driver.driverName[0] != '\0' ? concat(driver.driverName, " ", driver.driverInfo)
                                                      : concat("driver version ", properties.driverVersion);
}

void DevicePlan::plan_families(const Instance& instance, VkPhysicalDevice physical) {
  const auto families =
      enumerate<VkQueueFamilyProperties>([&](uint32_t* count, VkQueueFamilyProperties* items) {
        instance.get_queue_families(physical, count, items);
      });
  for (const VkQueueFamilyProperties& family : families)
    capabilities_.families.push_back({family.queueFlags, Timing::kNone});
  // Each GPU of a group would write the same query.
  const auto* group = find_in_chain<VkDeviceGroupDeviceCreateInfo>(
      info_.pNext, VK_STRUCTURE_TYPE_DEVICE_GROUP_DEVICE_CREATE_INFO);
  capabilities_.is_group = group != nullptr && group->physicalDeviceCount > 1;
  if (capabilities_.is_group || !(capabilities_.timestamp_period > 0)) return;

  std::optional<bool> has_host_reset;
  for (const VkDeviceQueueCreateInfo& queues :
       std::span(info_.pQueueCreateInfos, info_.queueCreateInfoCount)) {
    if (queues.queueFamilyIndex >= families.size()) continue;
    const VkQueueFamilyProperties& family = families[queues.queueFamilyIndex];
    Timing& timing = capabilities_.families[queues.queueFamilyIndex].timing;
    // The specification's minimum. A video queue with fewer would make the whole device wrap within seconds.
    if (family.timestampValidBits < 36) continue;
    if ((family.queueFlags & (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT)) != 0) {
      timing = Timing::kCopied;
    } else if ((family.queueFlags & VK_QUEUE_TRANSFER_BIT) != 0) {
      if (!has_host_reset) has_host_reset = enable_host_reset();
      if (*has_host_reset) timing = Timing::kHostRead;
    }
    if (timing != Timing::kNone)
      capabilities_.timestamp_bits = std::min(capabilities_.timestamp_bits, family.timestampValidBits);
  }
}

void DevicePlan::plan_calibration(const Instance& instance, VkPhysicalDevice physical) {
  constexpr const char* kExtension = VK_EXT_CALIBRATED_TIMESTAMPS_EXTENSION_NAME;
  constexpr const char* kCommand = "vkGetCalibratedTimestampsEXT";
  if (instance.get_time_domains == nullptr || !is_supported(kExtension)) return;
  const auto domains = enumerate<VkTimeDomainEXT>(
      [&](uint32_t* count, VkTimeDomainEXT* items) { instance.get_time_domains(physical, count, items); });
  if (std::ranges::count(domains, VK_TIME_DOMAIN_DEVICE_EXT) == 0 || !enable(kExtension, {kCommand})) return;
  capabilities_.can_calibrate = true;
  capabilities_.calibrates_monotonic = std::ranges::count(domains, VK_TIME_DOMAIN_CLOCK_MONOTONIC_EXT) != 0;
}

// The feature may stand in only one struct of the chain. If the program has one, ours must replace it.
bool DevicePlan::enable_host_reset() {
  using Core = VkPhysicalDeviceVulkan12Features;
  using Single = VkPhysicalDeviceHostQueryResetFeatures;
  const auto* core = find_in_chain<Core>(info_.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
  const auto* single =
      find_in_chain<Single>(info_.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_HOST_QUERY_RESET_FEATURES);
  if ((core != nullptr && core->hostQueryReset != 0) || (single != nullptr && single->hostQueryReset != 0))
    return true;
  if (!may_extend_ || !is_supported(VK_EXT_HOST_QUERY_RESET_EXTENSION_NAME)) return false;
  if (core != nullptr) {
    auto* copy = chain_.copy_through(info_.pNext, core);
    if (copy != nullptr) copy->hostQueryReset = VK_TRUE;
    return copy != nullptr;
  }
  if (single != nullptr) {
    auto* copy = chain_.copy_through(info_.pNext, single);
    if (copy == nullptr) return false;
    copy->hostQueryReset = VK_TRUE;
  } else {
    chain_.prepend<Single>(info_.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_HOST_QUERY_RESET_FEATURES)
        ->hostQueryReset = VK_TRUE;
  }
  return enable(VK_EXT_HOST_QUERY_RESET_EXTENSION_NAME, {"vkResetQueryPoolEXT"});
}

}  // namespace sightline::layer
