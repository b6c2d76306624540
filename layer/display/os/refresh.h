// Asks the display server how often a window's monitor refreshes, for drivers that do not tell.
#pragma once

#include <cstdint>

#include "layer/os/x11_keyboard.h"

namespace sightline::layer {

// Each gives the interval in nanoseconds, or 0. They wait for the server, so they are not for every frame.

// On the program's own connection, as drivers do: one of ours would hang while the program grabs the server.
uint32_t x11_refresh(X11Library library, void* connection, uint32_t window);
// Known only if all outputs agree, since only the program hears which one its window is on.
uint32_t wayland_refresh();

}  // namespace sightline::layer
