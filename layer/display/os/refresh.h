// Asks the display server how often a window's monitor refreshes, for drivers that do not tell.
#pragma once

#include <cstdint>

#include "layer/os/x11_keyboard.h"

namespace sightline::layer {

struct RefreshAnswer {
  // 0 if it is unknown.
  uint32_t interval_ns = 0;
  // Monitors differ, so the answer holds only until the window moves.
  bool depends_on_place = false;
};

// On the program's own connection, as drivers do: one of ours would hang while the program grabs the server.
RefreshAnswer x11_refresh(X11Library library, void* connection, uint32_t window);
// Known only if all outputs agree, since only the program hears which one its window is on.
RefreshAnswer wayland_refresh();

}  // namespace sightline::layer
