// Which chord a key stands for, by the same rule under X11 and Wayland.
#pragma once

#include <span>
#include <string_view>

#include "base/key_bindings.h"

namespace sightline::layer {

// `symbols` are the key's unshifted keysyms in each layout, and `modifiers` is X11's mask. The first layout
// that bindings can name counts, so the keys stay where they are while the user switches among layouts.
inline KeyChord chord_of_key(uint32_t keycode, std::span<const uint32_t> symbols, uint32_t modifiers) {
  const auto held = static_cast<uint8_t>(
      modifiers & (KeyChord::kShift | KeyChord::kControl | KeyChord::kAlt | KeyChord::kSuper));
  for (const uint32_t symbol : symbols) {
    const bool is_command = symbol >= 0xFF00 && symbol <= 0xFFFF;
    if (symbol >= 'A' && symbol <= 'Z') return {symbol - 'A' + 'a', held};
    if ((symbol >= ' ' && symbol <= '~') || is_command) return {symbol, held};
  }
  // In a layout without Latin letters, a key is what it says on a US keyboard. Accented letters and dead
  // keys belong to layouts that have those signs elsewhere.
  constexpr uint32_t kFirstLetterKey = 24;
  constexpr std::string_view kUsKeys = "qwertyuiop[]  asdfghjkl;'` \\zxcvbnm,./";
  const bool is_other_script = !symbols.empty() && symbols[0] > 0xFF && symbols[0] >> 8 != 0xFE;
  const uint32_t place = keycode - kFirstLetterKey;
  const bool has_us_sign = is_other_script && place < kUsKeys.size() && kUsKeys[place] != ' ';
  return {has_us_sign ? static_cast<uint32_t>(kUsKeys[place]) : 0, held};
}

}  // namespace sightline::layer
