// What the loader sees of the layer.
#include <cstring>

#include "layer/device.h"
#include "layer/hooks/hook_table.h"
#include "layer/hooks/surface_hooks.h"
#include "layer/instance.h"
#include "layer/replay/api_recording.h"

namespace sightline::layer {
namespace {

template <class Pointer>
PFN_vkVoidFunction erased(Pointer pointer) {
  return reinterpret_cast<PFN_vkVoidFunction>(pointer);
}

const DeviceHook* find_device_hook(std::string_view name) {
  const auto hooks = device_hooks();
  const auto found = std::partition_point(hooks.begin(), hooks.end(),
                                          [&](const DeviceHook& hook) { return hook.name < name; });
  return found != hooks.end() && found->name == name ? &*found : nullptr;
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_device_proc_addr(VkDevice handle, const char* name) {
  if (handle == VK_NULL_HANDLE || name == nullptr) return nullptr;
  if (std::strcmp(name, "vkGetDeviceProcAddr") == 0) return erased(get_device_proc_addr);
  const Device& device = device_of(handle);
  const PFN_vkVoidFunction next = device.next_get_proc_addr(handle, name);
  if (next == nullptr || std::ranges::count(device.capabilities.hidden_commands, name) != 0) return nullptr;
  PFN_vkVoidFunction exposed = next;
  if (const DeviceHook* hook = find_device_hook(name))
    std::memcpy(&exposed, reinterpret_cast<const char*>(&device.exposed) + hook->offset, sizeof exposed);
  return exposed;
}

VKAPI_ATTR VkResult VKAPI_CALL create_counted_instance(const VkInstanceCreateInfo* info,
                                                       const VkAllocationCallbacks* allocator,
                                                       VkInstance* handle) {
  const VkResult result = create_instance(info, allocator, handle);
  count_recorded_instances(result == VK_SUCCESS ? 1 : 0);
  return result;
}

VKAPI_ATTR void VKAPI_CALL destroy_counted_instance(VkInstance handle,
                                                    const VkAllocationCallbacks* allocator) {
  destroy_instance(handle, allocator);
  if (handle != VK_NULL_HANDLE) count_recorded_instances(-1);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_instance_proc_addr(VkInstance handle, const char* name) {
  if (name == nullptr) return nullptr;
  const std::string_view wanted = name;
  if (wanted == "vkGetInstanceProcAddr") return erased(get_instance_proc_addr);
  if (wanted == "vkCreateInstance") return erased(create_counted_instance);
  if (wanted == "vkCreateDevice") return erased(create_device);
  if (wanted == "vkGetDeviceProcAddr") return erased(get_device_proc_addr);
  const Instance* instance = handle != VK_NULL_HANDLE ? g_instances.find(dispatch_key(handle)) : nullptr;
  const PFN_vkVoidFunction next = instance != nullptr ? instance->next_get_proc_addr(handle, name) : nullptr;
  if (next == nullptr) return nullptr;
  if (wanted == "vkDestroyInstance") return erased(destroy_counted_instance);
  if (const PFN_vkVoidFunction hook = surface_hook(wanted)) return hook;
  const DeviceHook* hook = find_device_hook(wanted);
  return hook != nullptr && (hook->always_needed || g_hot.times_all_calls) ? hook->hook : next;
}

}  // namespace
}  // namespace sightline::layer

extern "C" [[gnu::visibility("default")]] VKAPI_ATTR VkResult VKAPI_CALL
vkNegotiateLoaderLayerInterfaceVersion(
    VkNegotiateLayerInterface* pVersionStruct) {  // NOLINT(readability-identifier-naming)
  constexpr uint32_t kInterfaceVersion = 2;
  if (pVersionStruct->loaderLayerInterfaceVersion < kInterfaceVersion) return VK_ERROR_INITIALIZATION_FAILED;
  pVersionStruct->loaderLayerInterfaceVersion = kInterfaceVersion;
  pVersionStruct->pfnGetInstanceProcAddr = sightline::layer::get_instance_proc_addr;
  pVersionStruct->pfnGetDeviceProcAddr = sightline::layer::get_device_proc_addr;
  pVersionStruct->pfnGetPhysicalDeviceProcAddr = nullptr;
  sightline::layer::name_next_api_recording();
  return VK_SUCCESS;
}
