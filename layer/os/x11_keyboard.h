// Key presses from an X server, on a connection of our own.
//
// XInput's raw events report every press, however short, without a grab and without changing which events the
// program gets. They also come while another window has the focus, so callers must ask. Presses are looked at
// and forgotten; none is stored.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "base/key_bindings.h"
#include "base/result.h"

namespace sightline::layer {

enum class X11Library : uint8_t { kXcb, kXlib };

// The name of the display that the program's own connection leads to, or empty for the default.
std::string x11_display_name(X11Library library, void* connection);

class X11Keyboard {
 public:
  static Result<std::unique_ptr<X11Keyboard>> connect(const std::string& display);
  virtual ~X11Keyboard() = default;

  virtual int descriptor() const = 0;
  virtual bool is_connected() const = 0;
  // Nothing when it is time to wait for the descriptor. A held key counts once.
  virtual std::optional<KeyChord> next_press() = 0;
  virtual bool has_focus(std::span<const uint32_t> windows) = 0;
};

}  // namespace sightline::layer
