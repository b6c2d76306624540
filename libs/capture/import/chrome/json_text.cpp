#include "capture/import/chrome/json_text.h"

#include <charconv>
#include <optional>

#include "base/text.h"
#include "capture/import/import_limits.h"

namespace sightline::chrome {
namespace {

constexpr size_t kUnitEscapeLength = 6;

// The place of the closing quote, or one beyond the text.
size_t end_of_string(std::string_view text, size_t opening_quote) {
  size_t i = opening_quote + 1;
  while (i < text.size() && text[i] != '"') i += text[i] == '\\' ? 2 : 1;
  return i;
}

bool is_one_of(char letter, std::string_view letters) {
  return letters.find(letter) != std::string_view::npos;
}

std::optional<uint16_t> escaped_unit(std::string_view text) {
  if (!text.starts_with("\\u") || text.size() < kUnitEscapeLength) return std::nullopt;
  uint16_t unit = 0;
  const char* end = text.data() + kUnitEscapeLength;
  if (std::from_chars(text.data() + 2, end, unit, 16).ptr != end) return std::nullopt;
  return unit;
}

// Returns how much of `rest` it used.
size_t append_repaired_escape(std::string& out, std::string_view rest) {
  size_t length = 2;
  if (const auto unit = escaped_unit(rest)) {
    length = kUnitEscapeLength;
    if ((*unit & 0xFC00) == 0xD800 && (escaped_unit(rest.substr(length)).value_or(0) & 0xFC00) == 0xDC00) {
      length *= 2;
    } else if ((*unit & 0xF800) == 0xD800) {
      out += "\uFFFD";
      return length;
    }
  } else if (rest.size() < 2 || !is_one_of(rest[1], "\"\\/bfnrt")) {
    out += "\\\\";
    return 1;
  }
  out += rest.substr(0, length);
  return length;
}

}  // namespace

size_t skip_blanks(std::string_view text, size_t position) {
  while (position < text.size() && static_cast<uint8_t>(text[position]) <= ' ') ++position;
  return position;
}

Extent measure_value(std::string_view text, size_t start) {
  using Outcome = Extent::Outcome;
  char closers[import_limits::kJsonDepth];
  size_t depth = 0;
  size_t commas = 0;
  // Damage has to show early, or one lost quote or brace would swallow the events after it.
  bool after_value = false;
  bool before_key = false;
  for (size_t i = skip_blanks(text, start); i < text.size(); i = skip_blanks(text, i + 1)) {
    const char letter = text[i];
    if (letter == '}' || letter == ']') {
      if (depth == 0 || closers[--depth] != letter) return {Outcome::kDamaged, i};
      after_value = true;
      before_key = false;
    } else if (letter == ',' || letter == ':') {
      if (depth == 0) return {Outcome::kDamaged, i};
      if (letter == ',' && depth == 1) ++commas;
      after_value = false;
      before_key = letter == ',' && closers[depth - 1] == '}';
    } else if (after_value || (before_key && letter != '"')) {
      return {Outcome::kDamaged, i};
    } else if (letter == '{' || letter == '[') {
      if (depth == import_limits::kJsonDepth) return {Outcome::kTooDeep, i};
      closers[depth++] = letter == '{' ? '}' : ']';
      before_key = letter == '{';
    } else {
      if (letter == '"') {
        i = end_of_string(text, i);
      } else {
        while (i + 1 < text.size() && static_cast<uint8_t>(text[i + 1]) > ' ' &&
               !is_one_of(text[i + 1], ",:{}[]\"")) {
          ++i;
        }
      }
      if (i >= text.size()) break;
      after_value = true;
      before_key = false;
    }
    if (depth == 0) return {Outcome::kWhole, i + 1, commas};
  }
  return {Outcome::kCut, text.size()};
}

std::string repair_json(std::string_view value) {
  const std::string valid = to_valid_utf8(value);
  const std::string_view text = valid;
  std::string out;
  bool in_string = false;
  for (size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<uint8_t>(text[i]);
    if (byte == '"') in_string = !in_string;
    if (!in_string) {
      const size_t next = byte == ',' ? skip_blanks(text, i + 1) : text.size();
      if (byte >= ' ' && (next == text.size() || !is_one_of(text[next], "}]"))) out += text[i];
    } else if (byte == '\\') {
      i += append_repaired_escape(out, text.substr(i)) - 1;
    } else if (byte < ' ') {
      out += concat("\\u00", byte >> 4, "0123456789abcdef"[byte & 0xF]);
    } else {
      out += text[i];
    }
  }
  return out;
}

}  // namespace sightline::chrome
