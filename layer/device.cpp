#include "layer/device.h"

#include <cstring>
#include <optional>

#include "layer/counters/counters_module.h"
#include "layer/display/display_watch.h"
#include "layer/gpu_state/memory_module.h"
#include "layer/hooks/handlers.h"
#include "layer/hooks/hook_table.h"
#include "layer/hud/overlay.h"
#include "layer/images/images_module.h"
#include "layer/pipelines/pipelines_module.h"
#include "layer/service/runtime.h"
#include "layer/struct_chain.h"

namespace sightline::layer {
namespace {

constinit std::atomic<uint32_t> g_last_device_id{0};

// By ModuleId.
constexpr ModulePlanner kModulePlanners[kModules] = {plan_pipelines, plan_memory, plan_counters, plan_images,
                                                     plan_display};

void load_device_functions(Device& device, const Instance& instance) {
  for (const DeviceHook& hook : device_hooks()) {
    PFN_vkVoidFunction next = device.next_get_proc_addr(device.handle, hook.name.data());
    // These belong to an instance extension, and some loaders offer them only through the instance.
    if (next == nullptr && hook.name.find("DebugUtils") != std::string_view::npos) {
      next = instance.next<PFN_vkVoidFunction>(hook.name.data());
    }
    std::memcpy(reinterpret_cast<char*>(&device.next) + hook.offset, &next, sizeof next);
    const PFN_vkVoidFunction exposed =
        next != nullptr && (hook.always_needed || g_hot.times_all_calls) ? hook.hook : next;
    std::memcpy(reinterpret_cast<char*>(&device.exposed) + hook.offset, &exposed, sizeof exposed);
  }
  // We call it under one name, whichever the device knows it by.
  if (device.next.vkResetQueryPool == nullptr) device.next.vkResetQueryPool = device.next.vkResetQueryPoolEXT;
}

// Once its blobs are written, the service thread lets go of it.
void withdraw(Device& device) {
  const int64_t deadline = os::monotonic_ns() + kLongestBlobWait;
  while (device.has_unwritten(g_hot.collecting) && device.runtime->is_serving() &&
         os::monotonic_ns() < deadline)
    os::sleep_ns(os::kMillisecond);
  device.runtime->remove_device(device);
}

}  // namespace

Device::Device() = default;
Device::~Device() = default;

bool Device::has_unwritten(uint32_t capture) const {
  return capture != 0 && std::any_of(modules.begin(), modules.end(),
                                     [&](const auto& part) { return part && part->has_unwritten(capture); });
}

VKAPI_ATTR VkResult VKAPI_CALL create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo* info,
                                             const VkAllocationCallbacks* allocator, VkDevice* handle) {
  constexpr VkStructureType kLoaderInfo = VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO;
  auto* loader = find_loader_info<VkLayerDeviceCreateInfo>(info->pNext, kLoaderInfo, VK_LAYER_LINK_INFO);
  const auto* callback =
      find_loader_info<VkLayerDeviceCreateInfo>(info->pNext, kLoaderInfo, VK_LOADER_DATA_CALLBACK);
  if (loader == nullptr || callback == nullptr) return VK_ERROR_INITIALIZATION_FAILED;
  const VkLayerDeviceLink link = *loader->u.pLayerInfo;
  const Instance& instance = instance_of(physical);
  const auto create = reinterpret_cast<PFN_vkCreateDevice>(
      link.pfnNextGetInstanceProcAddr(instance.handle, "vkCreateDevice"));

  std::unique_ptr<Device> device;
  VkResult result = VK_ERROR_OUT_OF_HOST_MEMORY;
  // The loader passes its own device down through *handle, and a failed try may overwrite it.
  VkDevice loaders_handle = *handle;
  const CallTimer timer(Function::vkCreateDevice);
  for (const bool may_extend : {true, false}) {
    *handle = loaders_handle;
    loader->u.pLayerInfo = link.pNext;
    std::optional<DevicePlan> plan;
    const bool planned = guarded([&] {
      plan.emplace(instance, physical, *info, may_extend);
      device = std::make_unique<Device>();
      for (size_t i = 0; i < kModules; ++i)
        device->modules[i] = kModulePlanners[i](*plan, instance.runtime->options());
      device->capabilities = plan->capabilities();
    });
    if (!planned) return VK_ERROR_OUT_OF_HOST_MEMORY;
    result = create(physical, &plan->create_info(), allocator, handle);
    if (result != VK_ERROR_EXTENSION_NOT_PRESENT && result != VK_ERROR_FEATURE_NOT_PRESENT) break;
  }
  timer.stop();
  if (result != VK_SUCCESS) return result;

  device->handle = *handle;
  device->physical = physical;
  device->instance = &instance;
  device->id = ++g_last_device_id;
  device->next_get_proc_addr = link.pfnNextGetDeviceProcAddr;
  device->set_loader_data = callback->u.pfnSetDeviceLoaderData;
  load_device_functions(*device, instance);
  const bool registered = guarded([&] {
    device->timeline = std::make_unique<DeviceTimeline>(*device);
    device->overlay = std::make_unique<Overlay>(*device);
    g_devices.insert(dispatch_key(*handle), device.get());
    // Not the instance's: in a forked child, that is the parent's.
    device->runtime = &Runtime::acquire(nullptr);
  });
  if (!registered) {
    g_devices.erase(dispatch_key(*handle));
    device->next.vkDestroyDevice(*handle, allocator);
    return VK_ERROR_OUT_OF_HOST_MEMORY;
  }
  Device* const kept = device.release();
  for (const std::unique_ptr<DeviceModule>& module : kept->modules) {
    if (module) guarded([&] { module->start(*kept); });
  }
  guarded([&] { kept->runtime->add_device(*kept); });
  return VK_SUCCESS;
}

void abandon_devices_of(const Instance& instance) {
  std::vector<Device*> leaked;
  g_devices.for_each([&](Device& device) {
    if (device.instance == &instance && !device.is_inherited()) leaked.push_back(&device);
  });
  for (Device* device : leaked) {
    device->timeline->collect();
    withdraw(*device);
    device->instance = nullptr;
  }
}

void around_vkDestroyDevice(Device& device, Function function, PFN_vkDestroyDevice next,
                            const VkAllocationCallbacks* allocator) {
  VkDevice handle = device.handle;
  Runtime& runtime = *device.runtime;
  guarded([&] { device.timeline->finish(); });
  guarded([&] { withdraw(device); });
  g_devices.erase(dispatch_key(handle));
  delete &device;
  const CallTimer timer(function);
  next(handle, allocator);
  timer.stop();
  runtime.release();
}

}  // namespace sightline::layer
