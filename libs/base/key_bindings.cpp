#include "base/key_bindings.h"

#include <algorithm>

#include "base/text.h"

namespace sightline {
namespace {

struct KeyName {
  std::string_view name;
  uint32_t code;
};

constexpr KeyName kModifierNames[] = {{"Ctrl", KeyChord::kControl},
                                      {"Alt", KeyChord::kAlt},
                                      {"Shift", KeyChord::kShift},
                                      {"Super", KeyChord::kSuper}};

// Keysyms. The three signs that separate bindings have names too.
constexpr KeyName kKeyNames[] = {
    {"Space", ' '},       {"Comma", ','},     {"Equal", '='},    {"Plus", '+'},      {"Backspace", 0xff08},
    {"Tab", 0xff09},      {"Return", 0xff0d}, {"Pause", 0xff13}, {"Escape", 0xff1b}, {"Home", 0xff50},
    {"Left", 0xff51},     {"Up", 0xff52},     {"Right", 0xff53}, {"Down", 0xff54},   {"PageUp", 0xff55},
    {"PageDown", 0xff56}, {"End", 0xff57},    {"Print", 0xff61}, {"Insert", 0xff63}, {"Delete", 0xffff}};

constexpr uint32_t kF1 = 0xffbe;
constexpr uint32_t kFunctionKeys = 24;
constexpr uint8_t kControlShift = KeyChord::kControl | KeyChord::kShift;

constexpr std::array<KeyActionSpec, kKeyActionCount> kKeyActions = {{
    {KeyAction::kTrace, "trace", "Capture a trace", {'t', kControlShift}},
    {KeyAction::kFrame, "frame", "Capture a frame", {'c', kControlShift}},
    {KeyAction::kStream, "stream", "Start or stop a stream", {'s', kControlShift}},
    {KeyAction::kFlight, "flight", "Save the flight recorder", {'r', kControlShift}},
    {KeyAction::kHud, "hud", "Next HUD mode", {kF1, KeyChord::kControl}},
}};

std::optional<uint32_t> code_named(std::span<const KeyName> names, std::string_view lower) {
  for (const KeyName& key : names) {
    if (to_lower(key.name) == lower) return key.code;
  }
  return std::nullopt;
}

std::optional<uint32_t> symbol_named(std::string_view lower) {
  if (lower.size() == 1 && lower[0] > ' ' && lower[0] <= '~') return lower[0];
  if (const auto number = lower.starts_with('f') ? parse_number<uint32_t>(lower.substr(1)) : std::nullopt;
      number && *number >= 1 && *number <= kFunctionKeys) {
    return kF1 + *number - 1;
  }
  return code_named(kKeyNames, lower);
}

}  // namespace

Result<KeyChord> parse_chord(std::string_view text) {
  const std::string lower = to_lower(text);
  const std::vector<std::string_view> parts = split(lower, '+');
  KeyChord chord{};
  for (size_t i = 0; i + 1 < parts.size(); ++i) {
    const auto modifier = code_named(kModifierNames, trimmed(parts[i]));
    if (!modifier)
      return Error{concat("\"", text, "\" has a modifier other than Ctrl, Alt, Shift and Super.")};
    chord.modifiers |= static_cast<uint8_t>(*modifier);
  }
  const auto symbol = parts.empty() ? std::nullopt : symbol_named(trimmed(parts.back()));
  if (!symbol) {
    return Error{concat("\"", text,
                        "\" does not end in a known key; use a Latin letter, a digit, F1 to F24, "
                        "or a name such as Home or PageUp.")};
  }
  chord.symbol = *symbol;
  return chord;
}

std::string to_text(KeyChord chord) {
  std::string text;
  for (const KeyName& modifier : kModifierNames) {
    if ((chord.modifiers & modifier.code) != 0) text += concat(modifier.name, "+");
  }
  for (const KeyName& key : kKeyNames) {
    if (key.code == chord.symbol) return concat(text, key.name);
  }
  if (chord.symbol >= kF1) return concat(text, "F", chord.symbol - kF1 + 1);
  const bool is_letter = chord.symbol >= 'a' && chord.symbol <= 'z';
  return text + static_cast<char>(is_letter ? chord.symbol - 'a' + 'A' : chord.symbol);
}

std::span<const KeyActionSpec> key_action_specs() {
  return kKeyActions;
}

KeyBindings::KeyBindings() {
  for (const KeyActionSpec& spec : kKeyActions) (*this)[spec.action] = spec.default_chord;
}

std::optional<KeyAction> KeyBindings::action_of(KeyChord chord) const {
  for (const KeyActionSpec& spec : kKeyActions) {
    if ((*this)[spec.action] == chord) return spec.action;
  }
  return std::nullopt;
}

std::optional<KeyAction> KeyBindings::conflict_of(KeyAction action) const {
  for (const KeyActionSpec& spec : kKeyActions) {
    if (spec.action != action && (*this)[action] && (*this)[spec.action] == (*this)[action])
      return spec.action;
  }
  return std::nullopt;
}

Result<KeyBindings> parse_key_bindings(std::string_view text) {
  KeyBindings bindings;
  for (const std::string_view binding : split(text, ',')) {
    if (trimmed(binding).empty()) continue;
    const size_t equals = binding.find('=');
    const std::string name = to_lower(trimmed(binding.substr(0, equals)));
    const auto* spec = std::find_if(kKeyActions.begin(), kKeyActions.end(),
                                    [&](const KeyActionSpec& candidate) { return candidate.name == name; });
    if (equals == std::string_view::npos || spec == kKeyActions.end()) {
      return Error{concat("\"", binding, "\" must begin with trace=, frame=, stream=, flight= or hud=.")};
    }
    bindings[spec->action].reset();
    if (const std::string_view keys = trimmed(binding.substr(equals + 1)); !keys.empty()) {
      const auto chord = parse_chord(keys);
      if (!chord) return chord.error();
      bindings[spec->action] = *chord;
    }
  }
  for (const KeyActionSpec& spec : kKeyActions) {
    const auto& chord = bindings[spec.action];
    if (const auto other = bindings.conflict_of(spec.action); other && chord) {
      return Error{concat(to_text(*chord), " is the key for both ", spec.name, " and ",
                          kKeyActions[static_cast<size_t>(*other)].name, "; change one of them.")};
    }
  }
  return bindings;
}

std::string to_text(const KeyBindings& bindings) {
  std::string text;
  for (const KeyActionSpec& spec : kKeyActions) {
    const std::optional<KeyChord>& chord = bindings[spec.action];
    if (chord != spec.default_chord)
      text += concat(text.empty() ? "" : ",", spec.name, "=", chord ? to_text(*chord) : "");
  }
  return text;
}

}  // namespace sightline
