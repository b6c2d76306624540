// Listens for the capture keys. Under X11 that takes a thread of its own, so that a stuck display server
// cannot stall a capture. Under Wayland the program's presents collect them.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "base/key_bindings.h"
#include "base/os/waiting.h"
#include "layer/os/wayland_keyboards.h"
#include "layer/os/x11_keyboard.h"

namespace sightline::layer {

class Hotkeys {
 public:
  // `listener` is signalled when a key was pressed or the problem has changed.
  Hotkeys(bool enabled, const KeyBindings& bindings, std::shared_ptr<os::Wakeup> listener);
  ~Hotkeys();

  // From the program's threads.
  void add_window(uint64_t surface, const std::string& display, uint32_t window);
  void add_wayland_window(uint64_t surface, void* display);
  void remove_window(uint64_t surface);
  // A Wayland display is touched only while it has a swapchain: some programs disconnect before they destroy
  // their surface.
  void add_swapchain(uint64_t swapchain, uint64_t surface);
  void remove_swapchain(uint64_t swapchain);
  // Within a present to that swapchain.
  void collect_wayland_keys(uint64_t swapchain);

  void set_bindings(const KeyBindings& bindings);
  // Those since the previous call. For one thread.
  std::vector<KeyAction> take_presses();
  // Why keys do not work, or empty.
  std::string problem() const;

 private:
  struct Shared;
  struct WaylandDisplay {
    std::set<uint64_t> swapchains;
    int presents_without_keyboard = 0;
    std::unique_ptr<WaylandKeyboards> keyboards;
  };

  static void listen(Shared& shared, const std::string& display);

  bool enabled_;
  // The thread keeps it alive if it has to be left behind.
  std::shared_ptr<Shared> shared_;
  std::thread thread_;

  std::atomic<bool> uses_wayland_{false};
  // Taken before the shared one.
  std::mutex wayland_mutex_;
  std::map<uint64_t, void*> display_by_surface_;
  std::map<void*, WaylandDisplay> displays_;
};

}  // namespace sightline::layer
