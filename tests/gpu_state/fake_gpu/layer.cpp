#include <vulkan/vk_layer.h>

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <vector>

#include "fake_gpu/fake_gpu.h"

namespace sightline::fake_gpu {
namespace {

VkDevice the_device;
PFN_vkGetInstanceProcAddr below_for_instance;
PFN_vkGetDeviceProcAddr below_for_device;
Fakes instance_functions;

template <class Struct>
Struct* find_struct(const void* chain, VkStructureType type) {
  auto* item = static_cast<VkBaseOutStructure*>(const_cast<void*>(chain));
  while (item != nullptr && item->sType != type) item = item->pNext;
  return reinterpret_cast<Struct*>(item);
}

template <class Info>
auto take_link(const void* chain, VkStructureType type) {
  Info* info = find_struct<Info>(chain, type);
  while (info->function != VK_LAYER_LINK_INFO) info = find_struct<Info>(info->pNext, type);
  const auto link = *info->u.pLayerInfo;
  info->u.pLayerInfo = link.pNext;
  return link;
}

bool is_a_card() {
  return !setting("FAKE_GPU_VENDOR").empty();
}

VkResult create_instance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* allocator,
                         VkInstance* created) {
  below_for_instance =
      take_link<VkLayerInstanceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO)
          .pfnNextGetInstanceProcAddr;
  const VkResult result = reinterpret_cast<PFN_vkCreateInstance>(
      below_for_instance(nullptr, "vkCreateInstance"))(info, allocator, created);
  if (result != VK_SUCCESS) return result;
  for (const char* name : {"vkCreateDevice", "vkEnumerateDeviceExtensionProperties",
                           "vkGetPhysicalDeviceProperties", "vkGetPhysicalDeviceProperties2",
                           "vkGetPhysicalDeviceFeatures2", "vkGetPhysicalDeviceMemoryProperties2"}) {
    instance_functions[name] = below_for_instance(*created, name);
  }
  return result;
}

VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo* info,
                       const VkAllocationCallbacks* allocator, VkDevice* created) {
  below_for_device =
      take_link<VkLayerDeviceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO)
          .pfnNextGetDeviceProcAddr;
  std::vector names(info->ppEnabledExtensionNames,
                    info->ppEnabledExtensionNames + info->enabledExtensionCount);
  const bool has_extension =
      std::erase(names, std::string_view(VK_KHR_PERFORMANCE_QUERY_EXTENSION_NAME)) != 0;
  auto* features = find_struct<VkPhysicalDevicePerformanceQueryFeaturesKHR>(
      info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PERFORMANCE_QUERY_FEATURES_KHR);
  const bool has_feature = features != nullptr && features->performanceCounterQueryPools != 0;
  start_performance_queries(has_extension && has_feature);
  VkDeviceCreateInfo real = *info;
  real.enabledExtensionCount = static_cast<uint32_t>(names.size());
  real.ppEnabledExtensionNames = names.data();
  // The driver would refuse the feature.
  if (has_feature) features->performanceCounterQueryPools = VK_FALSE;
  const VkResult result = BELOW(vkCreateDevice)(physical, &real, allocator, created);
  if (has_feature) features->performanceCounterQueryPools = VK_TRUE;
  the_device = *created;
  return result;
}

VkResult list_extensions(VkPhysicalDevice physical, const char* layer, uint32_t* count,
                         VkExtensionProperties* items) {
  if (layer != nullptr) return BELOW(vkEnumerateDeviceExtensionProperties)(physical, layer, count, items);
  uint32_t size = 1000;
  std::vector<VkExtensionProperties> all(size);
  BELOW(vkEnumerateDeviceExtensionProperties)(physical, nullptr, &size, all.data());
  all.resize(size);
  const auto offer = [&](std::string_view name, bool is_offered) {
    std::erase_if(all, [&](const VkExtensionProperties& item) { return item.extensionName == name; });
    if (is_offered) name.copy(all.emplace_back(VkExtensionProperties{{}, 1}).extensionName, name.size());
  };
  offer(VK_EXT_MEMORY_BUDGET_EXTENSION_NAME, is_a_card());
  offer(VK_EXT_PCI_BUS_INFO_EXTENSION_NAME, is_a_card() && setting("FAKE_GPU_NO_PCI").empty());
  offer(VK_KHR_PERFORMANCE_QUERY_EXTENSION_NAME, !setting("FAKE_GPU_COUNTERS").empty());
  *count = items == nullptr ? all.size() : std::min<size_t>(*count, all.size());
  if (items != nullptr) std::copy_n(all.begin(), *count, items);
  return *count == all.size() ? VK_SUCCESS : VK_INCOMPLETE;
}

void get_properties(VkPhysicalDevice physical, VkPhysicalDeviceProperties* properties) {
  BELOW(vkGetPhysicalDeviceProperties)(physical, properties);
  if (!is_a_card()) return;
  properties->vendorID = std::strtoul(setting("FAKE_GPU_VENDOR").data(), nullptr, 0);
  properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
}

void get_properties2(VkPhysicalDevice physical, VkPhysicalDeviceProperties2* all) {
  BELOW(vkGetPhysicalDeviceProperties2)(physical, all);
  get_properties(physical, &all->properties);
  if (auto* pci = find_struct<VkPhysicalDevicePCIBusInfoPropertiesEXT>(
          all, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PCI_BUS_INFO_PROPERTIES_EXT)) {
    *pci = {pci->sType, pci->pNext, 0, 10, 0, 0};
  }
  if (auto* ids =
          find_struct<VkPhysicalDeviceIDProperties>(all, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES))
    std::iota(std::begin(ids->deviceUUID), std::end(ids->deviceUUID), 0);
}

void get_features2(VkPhysicalDevice physical, VkPhysicalDeviceFeatures2* all) {
  BELOW(vkGetPhysicalDeviceFeatures2)(physical, all);
  if (auto* features = find_struct<VkPhysicalDevicePerformanceQueryFeaturesKHR>(
          all, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PERFORMANCE_QUERY_FEATURES_KHR)) {
    *features = {features->sType, features->pNext, VK_TRUE, VK_FALSE};
  }
}

void get_memory_properties2(VkPhysicalDevice physical, VkPhysicalDeviceMemoryProperties2* all) {
  BELOW(vkGetPhysicalDeviceMemoryProperties2)(physical, all);
  auto* budget = find_struct<VkPhysicalDeviceMemoryBudgetPropertiesEXT>(
      all, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT);
  if (budget == nullptr) return;
  std::fill_n(budget->heapBudget, all->memoryProperties.memoryHeapCount, VkDeviceSize{900} << 20);
  std::fill_n(budget->heapUsage, all->memoryProperties.memoryHeapCount, VkDeviceSize{300} << 20);
}

PFN_vkVoidFunction for_instance(VkInstance handle, const char* name);
PFN_vkVoidFunction for_device(VkDevice handle, const char* name);

PFN_vkVoidFunction find_fake(std::string_view name) {
  static const Fakes* const own =
      new Fakes{FAKE(vkGetInstanceProcAddr, for_instance),
                FAKE(vkGetDeviceProcAddr, for_device),
                FAKE(vkCreateInstance, create_instance),
                FAKE(vkCreateDevice, create_device),
                FAKE(vkEnumerateDeviceExtensionProperties, list_extensions),
                FAKE(vkGetPhysicalDeviceProperties, get_properties),
                FAKE(vkGetPhysicalDeviceProperties2, get_properties2),
                FAKE(vkGetPhysicalDeviceFeatures2, get_features2),
                FAKE(vkGetPhysicalDeviceMemoryProperties2, get_memory_properties2)};
  if (own->contains(name)) return own->at(name);
  const bool counts = !setting("FAKE_GPU_COUNTERS").empty() && performance_query_fakes().contains(name);
  return counts ? performance_query_fakes().at(name) : nullptr;
}

PFN_vkVoidFunction for_instance(VkInstance handle, const char* name) {
  const PFN_vkVoidFunction fake = find_fake(name);
  return fake != nullptr || below_for_instance == nullptr ? fake : below_for_instance(handle, name);
}

PFN_vkVoidFunction for_device(VkDevice handle, const char* name) {
  const PFN_vkVoidFunction fake = find_fake(name);
  return fake != nullptr ? fake : below_for_device(handle, name);
}

}  // namespace

PFN_vkVoidFunction function_below(const char* name) {
  const auto found = instance_functions.find(name);
  return found != instance_functions.end() ? found->second : below_for_device(the_device, name);
}

std::string_view setting(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr ? value : "";
}

}  // namespace sightline::fake_gpu

extern "C" __attribute__((visibility("default"))) VkResult vkNegotiateLoaderLayerInterfaceVersion(
    VkNegotiateLayerInterface* pVersionStruct) {
  pVersionStruct->loaderLayerInterfaceVersion = 2;
  pVersionStruct->pfnGetInstanceProcAddr = sightline::fake_gpu::for_instance;
  pVersionStruct->pfnGetDeviceProcAddr = sightline::fake_gpu::for_device;
  pVersionStruct->pfnGetPhysicalDeviceProcAddr = nullptr;
  return VK_SUCCESS;
}
