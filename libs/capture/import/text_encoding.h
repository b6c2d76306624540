#pragma once

#include <string>
#include <string_view>

#include "base/result.h"

namespace sightline {

// The text as UTF-8 without a byte-order mark. It points into `bytes`, or into `converted` if they are UTF-16
// or UTF-32.
Result<std::string_view> decode_text(std::string_view bytes, std::string& converted);

// For a name in a spreadsheet: what is not UTF-8 is taken as Windows-1252, which Excel writes.
std::string decode_spreadsheet_text(std::string_view bytes);

std::string_view trim_blanks(std::string_view text);

}  // namespace sightline
