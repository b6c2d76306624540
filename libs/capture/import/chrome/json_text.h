// What simdjson cannot do: find the whole parts of JSON that is cut or damaged, and mend sloppy strings.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace sightline::chrome {

struct Extent {
  enum class Outcome : uint8_t { kWhole, kCut, kDamaged, kTooDeep };

  Outcome outcome = Outcome::kWhole;
  // After the value, or where the fault showed.
  size_t end = 0;
  // The commas between its own elements.
  size_t commas = 0;
};

size_t skip_blanks(std::string_view text, size_t position);

// Where the value at `start` ends. It checks brackets and the places of strings, and leaves the rest to
// simdjson.
Extent measure_value(std::string_view text, size_t start);

// Escapes control characters and lone backslashes in strings, replaces bad UTF-8 and lone surrogates, and
// drops a comma before a closing bracket.
std::string repair_json(std::string_view value);

}  // namespace sightline::chrome
