#include "layer/hooks/surface_hooks.h"

#include "layer/display/display_watch.h"
#include "layer/failure.h"
#include "layer/instance.h"
#include "layer/object_facts.h"
#include "layer/service/runtime.h"

namespace sightline::layer {
namespace {

// The layout of VkXcbSurfaceCreateInfoKHR and VkXlibSurfaceCreateInfoKHR, without the macros of Xlib's
// headers.
template <class Window>
struct X11SurfaceInfo {
  VkStructureType type;
  const void* next;
  VkFlags flags;
  void* connection;
  Window window;
};

template <class Window, PFN_vkVoidFunction Instance::*next, X11Library library>
VKAPI_ATTR VkResult VKAPI_CALL create_x11_surface(VkInstance handle, const X11SurfaceInfo<Window>* info,
                                                  const VkAllocationCallbacks* allocator,
                                                  VkSurfaceKHR* surface) {
  const Instance& instance = instance_of(handle);
  const auto create = reinterpret_cast<decltype(&create_x11_surface<Window, next, library>)>(instance.*next);
  const VkResult result = create(handle, info, allocator, surface);
  if (result == VK_SUCCESS && instance.runtime->is_current()) {
    instance.runtime->frame_gate().note_window();
    guarded([&] {
      remember_surface(*surface,
                       [connection = info->connection, window = static_cast<uint32_t>(info->window)] {
                         return x11_refresh(library, connection, window);
                       });
      instance.runtime->hotkeys().add_window(id_of(*surface), x11_display_name(library, info->connection),
                                             static_cast<uint32_t>(info->window));
    });
  }
  return result;
}

// The layout of VkWaylandSurfaceCreateInfoKHR.
struct WaylandSurfaceInfo {
  VkStructureType type;
  const void* next;
  VkFlags flags;
  void* display;
  void* surface;
};

VKAPI_ATTR VkResult VKAPI_CALL create_wayland_surface(VkInstance handle, const WaylandSurfaceInfo* info,
                                                      const VkAllocationCallbacks* allocator,
                                                      VkSurfaceKHR* surface) {
  const Instance& instance = instance_of(handle);
  const auto create = reinterpret_cast<decltype(&create_wayland_surface)>(instance.create_wayland_surface);
  const VkResult result = create(handle, info, allocator, surface);
  if (result == VK_SUCCESS && instance.runtime->is_current()) {
    instance.runtime->frame_gate().note_window();
    guarded([&] {
      remember_surface(*surface, [answer = wayland_refresh()] { return answer; });
      instance.runtime->hotkeys().add_wayland_window(id_of(*surface), info->display);
    });
  }
  return result;
}

VKAPI_ATTR VkResult VKAPI_CALL create_headless_surface(VkInstance handle,
                                                       const VkHeadlessSurfaceCreateInfoEXT* info,
                                                       const VkAllocationCallbacks* allocator,
                                                       VkSurfaceKHR* surface) {
  const Instance& instance = instance_of(handle);
  if (instance.runtime->is_current()) instance.runtime->frame_gate().note_window();
  const auto create = reinterpret_cast<PFN_vkCreateHeadlessSurfaceEXT>(instance.create_headless_surface);
  return create(handle, info, allocator, surface);
}

VKAPI_ATTR void VKAPI_CALL destroy_surface(VkInstance handle, VkSurfaceKHR surface,
                                           const VkAllocationCallbacks* allocator) {
  const Instance& instance = instance_of(handle);
  if (instance.runtime->is_current()) {
    guarded([&] {
      forget_surface(surface);
      instance.runtime->hotkeys().remove_window(id_of(surface));
    });
  }
  instance.destroy_surface(handle, surface, allocator);
}

}  // namespace

PFN_vkVoidFunction surface_hook(std::string_view name) {
  if (name == "vkCreateXcbSurfaceKHR") {
    return reinterpret_cast<PFN_vkVoidFunction>(
        create_x11_surface<uint32_t, &Instance::create_xcb_surface, X11Library::kXcb>);
  }
  if (name == "vkCreateXlibSurfaceKHR") {
    return reinterpret_cast<PFN_vkVoidFunction>(
        create_x11_surface<unsigned long, &Instance::create_xlib_surface, X11Library::kXlib>);
  }
  if (name == "vkCreateWaylandSurfaceKHR") {
    return reinterpret_cast<PFN_vkVoidFunction>(create_wayland_surface);
  }
  if (name == "vkCreateHeadlessSurfaceEXT") {
    return reinterpret_cast<PFN_vkVoidFunction>(create_headless_surface);
  }
  return name == "vkDestroySurfaceKHR" ? reinterpret_cast<PFN_vkVoidFunction>(destroy_surface) : nullptr;
}

}  // namespace sightline::layer
