#pragma once

#include <vulkan/vk_layer.h>

#include "layer/handle_map.h"

namespace sightline::layer {

class Runtime;

struct Instance {
  VkInstance handle;
  Runtime* runtime;
  PFN_vkGetInstanceProcAddr next_get_proc_addr;
  uint32_t api_version;
  // Device extensions that we add depend on it.
  bool has_properties2;

  template <class Pointer>
  Pointer next(const char* name) const {
    return reinterpret_cast<Pointer>(next_get_proc_addr(handle, name));
  }

  // Asked for at creation: later, the loader may answer with the top of the chain.
  PFN_vkDestroyInstance destroy;
  PFN_vkEnumerateDeviceExtensionProperties enumerate_device_extensions;
  PFN_vkGetPhysicalDeviceProperties get_properties;
  PFN_vkGetPhysicalDeviceProperties2 get_properties2;
  PFN_vkGetPhysicalDeviceQueueFamilyProperties get_queue_families;
  PFN_vkGetPhysicalDeviceMemoryProperties get_memory_properties;
  PFN_vkGetPhysicalDeviceCalibrateableTimeDomainsEXT get_time_domains;
  PFN_vkDestroySurfaceKHR destroy_surface;
  PFN_vkVoidFunction create_xcb_surface;
  PFN_vkVoidFunction create_xlib_surface;
  PFN_vkVoidFunction create_wayland_surface;
  PFN_vkVoidFunction create_headless_surface;
};

inline constinit HandleMap<Instance, 4> g_instances;

// For an instance or a physical device.
inline Instance& instance_of(const void* handle) {
  return *g_instances.find(dispatch_key(handle));
}

VKAPI_ATTR VkResult VKAPI_CALL create_instance(const VkInstanceCreateInfo* info,
                                               const VkAllocationCallbacks* allocator, VkInstance* handle);
VKAPI_ATTR void VKAPI_CALL destroy_instance(VkInstance handle, const VkAllocationCallbacks* allocator);

}  // namespace sightline::layer
