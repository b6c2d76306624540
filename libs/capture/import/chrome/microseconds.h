#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace sightline::chrome {

// Decimal microseconds as nanoseconds, rounded to the nearest. A double would lose the last digits of a time
// since 1970. Nothing unless the whole text is one number within the store's range of times.
std::optional<int64_t> parse_microseconds(std::string_view text);

}  // namespace sightline::chrome
