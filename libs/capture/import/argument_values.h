// Reads arguments leniently: trace writers put numbers in strings, and names in numbers.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "capture/timeline/timeline_sink.h"

namespace sightline {

std::optional<double> value_as_number(const ArgumentValue& value);
std::string value_as_text(const ArgumentValue& value);

std::optional<int64_t> integer_argument(std::span<const Argument> arguments, std::string_view key);
std::optional<double> number_argument(std::span<const Argument> arguments, std::string_view key);
std::optional<std::string> text_argument(std::span<const Argument> arguments, std::string_view key);
bool flag_argument(std::span<const Argument> arguments, std::string_view key);

}  // namespace sightline
