// Listens for the capture keys on a thread of its own, so that a stuck display server cannot stall a capture.
#pragma once

#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "base/key_bindings.h"
#include "base/os/waiting.h"
#include "layer/os/x11_keyboard.h"

namespace sightline::layer {

class Hotkeys {
 public:
  // `listener` is signalled when a key was pressed or the problem has changed.
  Hotkeys(bool enabled, const KeyBindings& bindings, std::shared_ptr<os::Wakeup> listener);
  ~Hotkeys();

  // From the program's threads.
  void add_window(uint64_t surface, const std::string& display, uint32_t window);
  void remove_window(uint64_t surface);

  void set_bindings(const KeyBindings& bindings);
  // Those since the previous call.
  std::vector<KeyAction> take_presses();
  // Why keys do not work, or empty.
  std::string problem() const;

 private:
  struct Shared;

  static void listen(Shared& shared, const std::string& display);

  bool enabled_;
  // The thread keeps it alive if it has to be left behind.
  std::shared_ptr<Shared> shared_;
  std::thread thread_;
};

}  // namespace sightline::layer
