// Gives lavapipe VK_KHR_pipeline_executable_properties for graphics pipelines, with the rules of its
// specification: statistics exist only where the feature was enabled and the pipeline's creation asked for
// them.
#include <cstdlib>
#include <cstring>
#include <map>
#include <utility>
#include <vector>

#include "layer/instance.h"
#include "layer/struct_chain.h"

namespace sightline::layer {
namespace {

using ExecutableFeatures = VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR;
constexpr auto kFeaturesType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR;

PFN_vkGetInstanceProcAddr next_for_instance;
PFN_vkGetDeviceProcAddr next_for_device;
PFN_vkCreateDevice next_create_device;
PFN_vkEnumerateDeviceExtensionProperties next_extensions;
PFN_vkGetPhysicalDeviceFeatures2 next_features;
bool is_enabled = false;
// Of the pipelines that asked for statistics.
std::map<VkPipeline, uint32_t> stage_counts;

template <class Item, class Fill>
VkResult give(uint32_t available, uint32_t* count, Item* items, Fill fill) {
  *count = items != nullptr ? std::min(*count, available) : available;
  for (uint32_t i = 0; items != nullptr && i < *count; ++i) fill(items[i], i);
  return *count < available ? VK_INCOMPLETE : VK_SUCCESS;
}

VkResult shim_create_instance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* allocator,
                              VkInstance* created) {
  auto* link = find_loader_info<VkLayerInstanceCreateInfo>(
      info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO, VK_LAYER_LINK_INFO);
  next_for_instance = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
  link->u.pLayerInfo = link->u.pLayerInfo->pNext;
  const VkResult result = reinterpret_cast<PFN_vkCreateInstance>(
      next_for_instance(nullptr, "vkCreateInstance"))(info, allocator, created);
  if (result != VK_SUCCESS) return result;
  const auto load = [&]<class Pointer>(Pointer& pointer, const char* name) {
    pointer = reinterpret_cast<Pointer>(next_for_instance(*created, name));
  };
  load(next_create_device, "vkCreateDevice");
  load(next_extensions, "vkEnumerateDeviceExtensionProperties");
  load(next_features, "vkGetPhysicalDeviceFeatures2");
  return result;
}

VkResult list_extensions(VkPhysicalDevice physical, const char* layer, uint32_t* count,
                         VkExtensionProperties* items) {
  auto all = enumerate<VkExtensionProperties>([&](uint32_t* real_count, VkExtensionProperties* real) {
    next_extensions(physical, layer, real_count, real);
  });
  all.push_back({VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME, 1});
  return give(static_cast<uint32_t>(all.size()), count, items,
              [&](auto& item, uint32_t i) { item = all[i]; });
}

void get_features(VkPhysicalDevice physical, VkPhysicalDeviceFeatures2* features) {
  next_features(physical, features);
  if (const auto* own = find_in_chain<ExecutableFeatures>(features->pNext, kFeaturesType))
    const_cast<ExecutableFeatures*>(own)->pipelineExecutableInfo = VK_TRUE;
}

VkResult shim_create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo* info,
                            const VkAllocationCallbacks* allocator, VkDevice* created) {
  auto* link = find_loader_info<VkLayerDeviceCreateInfo>(
      info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO, VK_LAYER_LINK_INFO);
  next_for_device = link->u.pLayerInfo->pfnNextGetDeviceProcAddr;
  link->u.pLayerInfo = link->u.pLayerInfo->pNext;
  auto* features =
      const_cast<ExecutableFeatures*>(find_in_chain<ExecutableFeatures>(info->pNext, kFeaturesType));
  // The real driver would refuse the feature. The loader leaves out the extension by itself.
  is_enabled = features != nullptr && std::exchange(features->pipelineExecutableInfo, VK_FALSE) != 0 &&
               lists_extension({info->ppEnabledExtensionNames, info->enabledExtensionCount},
                               VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME);
  return next_create_device(physical, info, allocator, created);
}

VkResult create_pipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                          const VkGraphicsPipelineCreateInfo* infos, const VkAllocationCallbacks* allocator,
                          VkPipeline* pipelines) {
  const auto next =
      reinterpret_cast<PFN_vkCreateGraphicsPipelines>(next_for_device(device, "vkCreateGraphicsPipelines"));
  const VkResult result = next(device, cache, count, infos, allocator, pipelines);
  for (uint32_t i = 0; i < count; ++i) {
    const bool asked = (infos[i].flags & VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR) != 0;
    if (asked && !is_enabled) std::abort();
    stage_counts[pipelines[i]] = asked ? infos[i].stageCount : 0;
  }
  return result;
}

VkResult list_executables(VkDevice, const VkPipelineInfoKHR* info, uint32_t* count,
                          VkPipelineExecutablePropertiesKHR* items) {
  return give(stage_counts[info->pipeline], count, items, [](auto& item, uint32_t i) {
    std::strcpy(item.name, i == 0 ? "VS" : "FS");
    item.subgroupSize = 32;
  });
}

VkResult list_statistics(VkDevice, const VkPipelineExecutableInfoKHR* info, uint32_t* count,
                         VkPipelineExecutableStatisticKHR* items) {
  return give(4, count, items, [&](VkPipelineExecutableStatisticKHR& item, uint32_t i) {
    constexpr const char* kNames[] = {"Spills", "Bias", "Registers", "Occupancy"};
    std::strcpy(item.name, kNames[i]);
    item.format = static_cast<VkPipelineExecutableStatisticFormatKHR>(i);
    const VkPipelineExecutableStatisticValueKHR values[] = {
        {.b32 = VK_TRUE}, {.i64 = -3}, {.u64 = 10 + info->executableIndex}, {.f64 = 0.25}};
    item.value = values[i];
  });
}

template <class Pointer>
PFN_vkVoidFunction erased(Pointer pointer) {
  return reinterpret_cast<PFN_vkVoidFunction>(pointer);
}

PFN_vkVoidFunction for_device(VkDevice device, const char* name) {
  const std::string_view wanted = name;
  if (wanted == "vkGetDeviceProcAddr") return erased(for_device);
  if (wanted == "vkCreateGraphicsPipelines") return erased(create_pipelines);
  if (is_enabled && wanted == "vkGetPipelineExecutablePropertiesKHR") return erased(list_executables);
  if (is_enabled && wanted == "vkGetPipelineExecutableStatisticsKHR") return erased(list_statistics);
  return next_for_device(device, name);
}

PFN_vkVoidFunction for_instance(VkInstance instance, const char* name) {
  const std::string_view wanted = name;
  if (wanted == "vkGetInstanceProcAddr") return erased(for_instance);
  if (wanted == "vkCreateInstance") return erased(shim_create_instance);
  if (wanted == "vkCreateDevice") return erased(shim_create_device);
  if (wanted == "vkEnumerateDeviceExtensionProperties") return erased(list_extensions);
  if (wanted.starts_with("vkGetPhysicalDeviceFeatures2")) return erased(get_features);
  return next_for_instance != nullptr ? next_for_instance(instance, name) : nullptr;
}

}  // namespace
}  // namespace sightline::layer

extern "C" __attribute__((visibility("default"))) VkResult vkNegotiateLoaderLayerInterfaceVersion(
    VkNegotiateLayerInterface* pVersionStruct) {
  pVersionStruct->loaderLayerInterfaceVersion = 2;
  pVersionStruct->pfnGetInstanceProcAddr = sightline::layer::for_instance;
  pVersionStruct->pfnGetDeviceProcAddr = sightline::layer::for_device;
  pVersionStruct->pfnGetPhysicalDeviceProcAddr = nullptr;
  return VK_SUCCESS;
}
