// Numbers as spreadsheets write them in any country.
#pragma once

#include <optional>
#include <string_view>

namespace sightline::frame_log {

// The decimal mark that a cell proves, or 0: "1,5" proves a comma, "1,000,000" a point, and "1,500" nothing.
char proven_decimal_mark(std::string_view cell);

// The other mark, a space or an apostrophe may stand between groups of three digits.
std::optional<double> parse_cell_number(std::string_view cell, char decimal_mark);

// Seconds since the year 2000, from "2024-3-9 17:05:59.123456789".
std::optional<double> parse_date_time(std::string_view cell);

}  // namespace sightline::frame_log
