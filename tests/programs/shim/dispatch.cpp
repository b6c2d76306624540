#include <vulkan/vk_layer.h>

#include <cstdio>
#include <map>

#include "base/os/process.h"
#include "base/text.h"
#include "shim/shim.h"
#include "shim/signals.h"

namespace sightline::shim {
namespace {

VkDevice the_device;
PFN_vkGetInstanceProcAddr next_for_instance;
PFN_vkGetDeviceProcAddr next_for_device;
std::map<std::string_view, PFN_vkVoidFunction> instance_functions;

// The loader has each layer advance this struct, which is why it is not const.
template <class Link>
Link& find_link(const void* chain, VkStructureType type) {
  auto* link = static_cast<Link*>(const_cast<void*>(chain));
  while (link->sType != type || link->function != VK_LAYER_LINK_INFO) {
    link = static_cast<Link*>(const_cast<void*>(link->pNext));
  }
  return *link;
}

VkResult create_instance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* allocator,
                         VkInstance* created) {
  auto& link =
      find_link<VkLayerInstanceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
  next_for_instance = link.u.pLayerInfo->pfnNextGetInstanceProcAddr;
  link.u.pLayerInfo = link.u.pLayerInfo->pNext;
  const auto create = reinterpret_cast<PFN_vkCreateInstance>(next_for_instance(nullptr, "vkCreateInstance"));
  const VkResult result = create(info, allocator, created);
  if (result != VK_SUCCESS) return result;
  // Later, some loaders answer with the top of the chain.
  for (const char* name : {"vkCreateDevice", "vkEnumerateDeviceExtensionProperties",
                           "vkGetPhysicalDeviceProperties", "vkGetPhysicalDeviceProperties2"}) {
    instance_functions[name] = next_for_instance(*created, name);
  }
  return result;
}

VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo* info,
                       const VkAllocationCallbacks* allocator, VkDevice* created) {
  auto& link = find_link<VkLayerDeviceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
  next_for_device = link.u.pLayerInfo->pfnNextGetDeviceProcAddr;
  link.u.pLayerInfo = link.u.pLayerInfo->pNext;
  for (const auto* item = static_cast<const VkBaseInStructure*>(info->pNext); item != nullptr;
       item = item->pNext) {
    if (item->sType == kUnknownStructureType) report("unknown_structs", 1);
  }
  for (uint32_t i = 0; i < info->enabledExtensionCount; ++i) {
    if (is_hidden_extension(info->ppEnabledExtensionNames[i])) return VK_ERROR_EXTENSION_NOT_PRESENT;
  }
  constexpr float kPriority = 1;
  const VkDeviceQueueCreateInfo only_queue{
      VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, 0, 1, &kPriority};
  VkDeviceCreateInfo real = *info;
  std::vector extensions(info->ppEnabledExtensionNames,
                         info->ppEnabledExtensionNames + info->enabledExtensionCount);
  std::erase_if(extensions,
                [](std::string_view name) { return name == VK_GOOGLE_DISPLAY_TIMING_EXTENSION_NAME; });
  real.enabledExtensionCount = static_cast<uint32_t>(extensions.size());
  real.ppEnabledExtensionNames = extensions.data();
  real.queueCreateInfoCount = 1;
  real.pQueueCreateInfos = &only_queue;
  const VkResult result = NEXT(vkCreateDevice)(physical, &real, allocator, created);
  if (result == VK_SUCCESS) the_device = *created;
  start_clock();
  return result;
}

PFN_vkVoidFunction for_instance(VkInstance handle, const char* name);
PFN_vkVoidFunction for_device(VkDevice handle, const char* name);

PFN_vkVoidFunction hook_or(std::string_view name, PFN_vkVoidFunction next) {
  if (next == nullptr && !name.ends_with("GOOGLE")) return nullptr;
  if (name.ends_with("KHR") || name.ends_with("EXT")) name.remove_suffix(3);
  const std::vector own = {HOOK(vkGetInstanceProcAddr, for_instance), HOOK(vkGetDeviceProcAddr, for_device),
                           HOOK(vkCreateDevice, create_device)};
  for (const std::vector<Hook>& hooks : {own, tiler_hooks(), display_hooks(), queue_hooks(), clock_hooks(),
                                         recording_hooks(), present_hooks()}) {
    for (Hook hook : hooks) {
      if (hook.name.ends_with("KHR") || hook.name.ends_with("EXT")) hook.name.remove_suffix(3);
      if (hook.name == name) return hook.function;
    }
  }
  return next;
}

PFN_vkVoidFunction for_instance(VkInstance handle, const char* name) {
  const Hook creation = HOOK(vkCreateInstance, create_instance);
  if (name == creation.name) return creation.function;
  return next_for_instance != nullptr ? hook_or(name, next_for_instance(handle, name)) : nullptr;
}

PFN_vkVoidFunction for_device(VkDevice handle, const char* name) {
  return hook_or(name, next_for_device(handle, name));
}

}  // namespace

PFN_vkVoidFunction next_function(const char* name) {
  const auto found = instance_functions.find(name);
  return found != instance_functions.end() ? found->second : next_for_device(the_device, name);
}

VkDevice current_device() {
  return the_device;
}

int64_t number_setting(const char* variable) {
  return parse_number<int64_t>(os::variable(variable)).value_or(0);
}

void report(std::string_view name, uint64_t value) {
  std::fputs(concat("shim_", name, " ", value, "\n").c_str(), stdout);
  std::fflush(stdout);
}

}  // namespace sightline::shim

extern "C" __attribute__((visibility("default"))) VkResult vkNegotiateLoaderLayerInterfaceVersion(
    VkNegotiateLayerInterface* pVersionStruct) {
  pVersionStruct->loaderLayerInterfaceVersion = 2;
  pVersionStruct->pfnGetInstanceProcAddr = sightline::shim::for_instance;
  pVersionStruct->pfnGetDeviceProcAddr = sightline::shim::for_device;
  pVersionStruct->pfnGetPhysicalDeviceProcAddr = nullptr;
  return VK_SUCCESS;
}
