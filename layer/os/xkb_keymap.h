#pragma once

#include <memory>
#include <optional>
#include <string>

#include "base/key_bindings.h"

namespace sightline::layer {

// A compositor's keymap. Compiling takes milliseconds, so it is left to the one thread that asks for chords.
class XkbKeymap {
 public:
  static bool is_available();

  explicit XkbKeymap(std::string text);
  ~XkbKeymap();

  // Nothing if the keymap cannot be read.
  std::optional<KeyChord> chord_of(uint32_t keycode, uint32_t modifiers);

 private:
  struct Compiled;

  std::string text_;
  std::unique_ptr<Compiled> compiled_;
};

}  // namespace sightline::layer
