// Lets a module watch a command without writing its hook.
#pragma once

#include <type_traits>

#include "layer/device.h"
#include "layer/failure.h"

namespace sightline::layer {

// The module has `kId`, and `inner()`: the device's table as it was before its hooks. `Before` and `After`
// are its member functions or nullptr, and take the command's arguments or only the first. `After` runs on
// success.
template <class Module, auto Entry, auto Before, auto After>
class WatchingHook {
 public:
  static void install(DeviceTable& table) {
    if (table.*Entry != nullptr) table.*Entry = call;
  }

 private:
  template <auto Watcher, class Handle, class... Arguments>
  static void tell(const Device& device, Module& module, Handle handle, Arguments... arguments) {
    if constexpr (!std::is_null_pointer_v<decltype(Watcher)>) {
      if (device.is_inherited()) return;
      if constexpr (std::is_invocable_v<decltype(Watcher), Module&, Handle>) {
        guarded([&] { (module.*Watcher)(handle); });
      } else {
        guarded([&] { (module.*Watcher)(handle, arguments...); });
      }
    }
  }

  template <class Returned, class Handle, class... Arguments>
  static VKAPI_ATTR Returned VKAPI_CALL call(Handle handle, Arguments... arguments) {
    const Device& device = device_of(handle);
    Module& module = *device.module<Module>(Module::kId);
    tell<Before>(device, module, handle, arguments...);
    if constexpr (std::is_void_v<Returned>) {
      (module.inner().*Entry)(handle, arguments...);
      tell<After>(device, module, handle, arguments...);
    } else {
      const Returned result = (module.inner().*Entry)(handle, arguments...);
      if (result == VK_SUCCESS) tell<After>(device, module, handle, arguments...);
      return result;
    }
  }
};

template <class Module, auto Watcher, auto... Entries>
void watch_before(DeviceTable& table) {
  (WatchingHook<Module, Entries, Watcher, nullptr>::install(table), ...);
}

template <class Module, auto Watcher, auto... Entries>
void watch_after(DeviceTable& table) {
  (WatchingHook<Module, Entries, nullptr, Watcher>::install(table), ...);
}

}  // namespace sightline::layer
