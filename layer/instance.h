#pragma once

#include <vulkan/vk_layer.h>

#include <string_view>
#include <vector>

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
  // Such as "OpenGL through Zink". Empty if the program itself speaks Vulkan.
  std::string_view translated_api;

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
  PFN_vkGetPhysicalDeviceMemoryProperties2 get_memory_properties2;
  PFN_vkGetPhysicalDeviceFeatures get_features;
  PFN_vkGetPhysicalDeviceFeatures2 get_features2;
  PFN_vkGetPhysicalDeviceFormatProperties get_format_properties;
  PFN_vkGetPhysicalDeviceImageFormatProperties get_image_format_properties;
  PFN_vkEnumeratePhysicalDeviceQueueFamilyPerformanceQueryCountersKHR enumerate_counters;
  PFN_vkGetPhysicalDeviceQueueFamilyPerformanceQueryPassesKHR get_counter_passes;
  PFN_vkGetPhysicalDeviceCalibrateableTimeDomainsEXT get_time_domains;
  PFN_vkGetPhysicalDeviceSurfaceCapabilitiesKHR get_surface_capabilities;
  PFN_vkGetPhysicalDeviceSurfaceCapabilities2KHR get_surface_capabilities2;
  PFN_vkGetPhysicalDeviceSurfacePresentModesKHR get_present_modes;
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

// For the commands that are called once for a count and again for the items.
template <class Item, class Query>
std::vector<Item> enumerate(Query query) {
  uint32_t count = 0;
  query(&count, nullptr);
  std::vector<Item> items(count);
  if (count != 0) query(&count, items.data());
  items.resize(count);
  return items;
}

VKAPI_ATTR VkResult VKAPI_CALL create_instance(const VkInstanceCreateInfo* info,
                                               const VkAllocationCallbacks* allocator, VkInstance* handle);
VKAPI_ATTR void VKAPI_CALL destroy_instance(VkInstance handle, const VkAllocationCallbacks* allocator);

}  // namespace sightline::layer
