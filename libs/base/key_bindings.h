// The keys that work in a profiled program's window.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/result.h"

namespace sightline {

struct KeyChord {
  // X11's modifier bits. Lock keys are left out.
  static constexpr uint8_t kShift = 0x01;
  static constexpr uint8_t kControl = 0x04;
  static constexpr uint8_t kAlt = 0x08;
  static constexpr uint8_t kSuper = 0x40;

  // The keysym of the key's unshifted Latin symbol.
  uint32_t symbol;
  uint8_t modifiers;

  bool operator==(const KeyChord&) const = default;
};

// Such as "Ctrl+Shift+T", "Alt+F9" or "Ctrl+PageUp", in any letter case.
Result<KeyChord> parse_chord(std::string_view text);
std::string to_text(KeyChord chord);

enum class KeyAction : uint8_t { kTrace, kFrame, kStream, kFlight, kHud };
constexpr size_t kKeyActionCount = 5;

struct KeyActionSpec {
  KeyAction action;
  std::string_view name;
  std::string_view label;
  KeyChord default_chord;
};

// In the order of the enum.
std::span<const KeyActionSpec> key_action_specs();

// An action without a chord has no key.
class KeyBindings {
 public:
  KeyBindings();

  std::optional<KeyChord>& operator[](KeyAction action) { return chords_[static_cast<size_t>(action)]; }
  const std::optional<KeyChord>& operator[](KeyAction action) const {
    return chords_[static_cast<size_t>(action)];
  }
  std::optional<KeyAction> action_of(KeyChord chord) const;
  // Another action with the same chord.
  std::optional<KeyAction> conflict_of(KeyAction action) const;

  bool operator==(const KeyBindings&) const = default;

 private:
  std::array<std::optional<KeyChord>, kKeyActionCount> chords_;
};

// Changes to the defaults, such as "trace=Alt+F9,stream=". A conflict is an error.
Result<KeyBindings> parse_key_bindings(std::string_view text);
// Empty for the defaults.
std::string to_text(const KeyBindings& bindings);

}  // namespace sightline
