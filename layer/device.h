#pragma once

#include <memory>

#include "layer/device_capabilities.h"
#include "layer/device_module.h"
#include "layer/device_table.h"
#include "layer/gpu/command_pools.h"
#include "layer/gpu/device_timeline.h"
#include "layer/gpu/query_slots.h"
#include "layer/gpu/sync_links.h"
#include "layer/heap_use.h"
#include "layer/hot_state.h"
#include "layer/object_facts.h"

namespace sightline::layer {

class Overlay;

// For a module that has something left to write.
constexpr int64_t kLongestBlobWait = 30'000'000'000;

// Members are destroyed last to first: recordings give their slots back before the slots go.
struct Device {
  Device();
  ~Device();

  VkDevice handle = VK_NULL_HANDLE;
  VkPhysicalDevice physical = VK_NULL_HANDLE;
  uint32_t id = 0;
  uint32_t fork_depth = g_hot.fork_depth;
  Runtime* runtime = nullptr;
  PFN_vkGetDeviceProcAddr next_get_proc_addr = nullptr;
  PFN_vkSetDeviceLoaderData set_loader_data = nullptr;
  DeviceTable next{};
  // What the program gets: our hooks, or the next layer's functions where we need none.
  DeviceTable exposed{};
  const Instance* instance = nullptr;
  DeviceCapabilities capabilities;
  ObjectFacts objects;
  HeapUse heaps;
  SyncLinks links;
  // They outlive the recordings, whose companions may point to them.
  std::array<std::unique_ptr<DeviceModule>, kModules> modules;
  QuerySlots slots{*this};
  CommandPools command_pools{*this};
  std::unique_ptr<DeviceTimeline> timeline;
  std::unique_ptr<Overlay> overlay;

  // Null if the launch does not need it.
  template <class Module>
  Module* module(ModuleId which) const {
    return static_cast<Module*>(modules[static_cast<size_t>(which)].get());
  }
  bool has_unwritten(uint32_t capture) const;

  // A forked child has the parent's devices but none of its threads and files, so their calls pass through.
  bool is_inherited() const { return fork_depth != g_hot.fork_depth.load(std::memory_order_relaxed); }
};

inline constinit HandleMap<Device, 6> g_devices;

// For a device, a queue or a command buffer.
inline Device& device_of(const void* handle) {
  return *g_devices.find(dispatch_key(handle));
}

VKAPI_ATTR VkResult VKAPI_CALL create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo* info,
                                             const VkAllocationCallbacks* allocator, VkDevice* handle);

// Before their instance goes, and with it perhaps the driver. Programs do leak devices at shutdown, and the
// service thread must not go on using those.
void abandon_devices_of(const Instance& instance);

}  // namespace sightline::layer
