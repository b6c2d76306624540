// Key presses from a Wayland compositor, which tells them only to the client that has the focus. So this uses
// the program's own connection, with keyboards and an event queue of its own.
//
// It never reads the socket: whenever the program does, our events land in our queue. So it can neither take
// nor hold up one of the program's. It must be used only within Vulkan calls that need the display, since the
// program may disconnect at any other time. One thread at a time.
#pragma once

#include <memory>
#include <vector>

#include "base/result.h"
#include "layer/os/xkb_keymap.h"

namespace sightline::layer {

struct WaylandPress {
  std::shared_ptr<XkbKeymap> keymap;
  uint32_t keycode;
  uint32_t modifiers;
};

class WaylandKeyboards {
 public:
  static Result<std::unique_ptr<WaylandKeyboards>> attach(void* display);
  // Does not touch the display.
  virtual ~WaylandKeyboards() = default;

  // Gives our objects back. Nothing may be called after it.
  virtual void detach() = 0;
  // Those since the previous call. A held key counts once.
  virtual std::vector<WaylandPress> take_presses() = 0;
  virtual bool has_keyboard() const = 0;
};

}  // namespace sightline::layer
