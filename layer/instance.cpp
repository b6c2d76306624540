#include "layer/instance.h"

#include <memory>
#include <vector>

#include "base/text.h"
#include "layer/device.h"
#include "layer/failure.h"
#include "layer/recorder.h"
#include "layer/service/runtime.h"
#include "layer/struct_chain.h"

namespace sightline::layer {
namespace {

std::string_view translated_api_of(const VkApplicationInfo& application) {
  const std::string engine = to_lower(application.pEngineName != nullptr ? application.pEngineName : "");
  if (engine == "mesa zink") return "OpenGL through Zink";
  if (engine.starts_with("dxvk")) return "Direct3D through DXVK";
  if (engine.starts_with("vkd3d")) return "Direct3D through vkd3d";
  return {};
}

void load_functions(Instance& instance) {
  const auto load = [&]<class Pointer>(Pointer& pointer, const char* name) {
    if (pointer == nullptr) pointer = instance.next<Pointer>(name);
  };
  load(instance.destroy, "vkDestroyInstance");
  load(instance.enumerate_device_extensions, "vkEnumerateDeviceExtensionProperties");
  load(instance.get_properties, "vkGetPhysicalDeviceProperties");
  const auto load_promoted = [&](auto& pointer, const char* name) {
    if (instance.api_version >= VK_API_VERSION_1_1) load(pointer, name);
    if (instance.has_properties2) load(pointer, concat(name, "KHR").c_str());
  };
  load_promoted(instance.get_properties2, "vkGetPhysicalDeviceProperties2");
  load_promoted(instance.get_memory_properties2, "vkGetPhysicalDeviceMemoryProperties2");
  load_promoted(instance.get_features2, "vkGetPhysicalDeviceFeatures2");
  load(instance.get_features, "vkGetPhysicalDeviceFeatures");
  load(instance.get_format_properties, "vkGetPhysicalDeviceFormatProperties");
  load(instance.get_image_format_properties, "vkGetPhysicalDeviceImageFormatProperties");
  load(instance.enumerate_counters, "vkEnumeratePhysicalDeviceQueueFamilyPerformanceQueryCountersKHR");
  load(instance.get_counter_passes, "vkGetPhysicalDeviceQueueFamilyPerformanceQueryPassesKHR");
  load(instance.get_queue_families, "vkGetPhysicalDeviceQueueFamilyProperties");
  load(instance.get_memory_properties, "vkGetPhysicalDeviceMemoryProperties");
  load(instance.get_time_domains, "vkGetPhysicalDeviceCalibrateableTimeDomainsEXT");
  load(instance.get_surface_capabilities, "vkGetPhysicalDeviceSurfaceCapabilitiesKHR");
  load(instance.get_surface_capabilities2, "vkGetPhysicalDeviceSurfaceCapabilities2KHR");
  load(instance.get_present_modes, "vkGetPhysicalDeviceSurfacePresentModesKHR");
  load(instance.destroy_surface, "vkDestroySurfaceKHR");
  load(instance.create_xcb_surface, "vkCreateXcbSurfaceKHR");
  load(instance.create_xlib_surface, "vkCreateXlibSurfaceKHR");
  load(instance.create_wayland_surface, "vkCreateWaylandSurfaceKHR");
  load(instance.create_headless_surface, "vkCreateHeadlessSurfaceEXT");
}

}  // namespace

VKAPI_ATTR VkResult VKAPI_CALL create_instance(const VkInstanceCreateInfo* info,
                                               const VkAllocationCallbacks* allocator, VkInstance* handle) {
  auto* loader = find_loader_info<VkLayerInstanceCreateInfo>(
      info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO, VK_LAYER_LINK_INFO);
  if (loader == nullptr) return VK_ERROR_INITIALIZATION_FAILED;
  const PFN_vkGetInstanceProcAddr get_proc_addr = loader->u.pLayerInfo->pfnNextGetInstanceProcAddr;
  VkLayerInstanceLink* const next_link = loader->u.pLayerInfo->pNext;
  const auto create =
      reinterpret_cast<PFN_vkCreateInstance>(get_proc_addr(VK_NULL_HANDLE, "vkCreateInstance"));
  const VkApplicationInfo application =
      info->pApplicationInfo != nullptr ? *info->pApplicationInfo : VkApplicationInfo{};

  std::unique_ptr<Instance> instance;
  std::vector<const char*> extensions;
  const bool prepared = guarded([&] {
    extensions.assign(info->ppEnabledExtensionNames,
                      info->ppEnabledExtensionNames + info->enabledExtensionCount);
    constexpr const char* kProperties2 = VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME;
    if (application.apiVersion < VK_API_VERSION_1_1 && !lists_extension(extensions, kProperties2)) {
      extensions.push_back(kProperties2);
    }
    instance =
        std::make_unique<Instance>(Instance{VK_NULL_HANDLE, nullptr, get_proc_addr, application.apiVersion,
                                            true, translated_api_of(application)});
    instance->runtime = &Runtime::acquire(application.pApplicationName);
  });
  if (!prepared) return VK_ERROR_OUT_OF_HOST_MEMORY;

  VkInstanceCreateInfo extended = *info;
  extended.enabledExtensionCount = static_cast<uint32_t>(extensions.size());
  extended.ppEnabledExtensionNames = extensions.data();
  // The loader passes its own instance down through *handle, and a failed try may overwrite it.
  VkInstance loaders_handle = *handle;
  const CallTimer timer(Function::vkCreateInstance);
  loader->u.pLayerInfo = next_link;
  VkResult result = create(&extended, allocator, handle);
  if (result == VK_ERROR_EXTENSION_NOT_PRESENT &&
      extended.enabledExtensionCount != info->enabledExtensionCount) {
    instance->has_properties2 = false;
    *handle = loaders_handle;
    loader->u.pLayerInfo = next_link;
    result = create(info, allocator, handle);
  }
  timer.stop();

  if (result == VK_SUCCESS) {
    instance->handle = *handle;
    load_functions(*instance);
    if (guarded([&] { g_instances.insert(dispatch_key(*handle), instance.get()); })) {
      (void)instance.release();
      return VK_SUCCESS;
    }
    instance->destroy(*handle, allocator);
    result = VK_ERROR_OUT_OF_HOST_MEMORY;
  }
  instance->runtime->release();
  return result;
}

VKAPI_ATTR void VKAPI_CALL destroy_instance(VkInstance handle, const VkAllocationCallbacks* allocator) {
  if (handle == VK_NULL_HANDLE) return;
  const std::unique_ptr<Instance> instance(&instance_of(handle));
  if (instance->runtime->is_current()) guarded([&] { abandon_devices_of(*instance); });
  g_instances.erase(dispatch_key(handle));
  instance->destroy(handle, allocator);
  instance->runtime->release();
}

}  // namespace sightline::layer
