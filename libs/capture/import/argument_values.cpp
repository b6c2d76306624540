#include "capture/import/argument_values.h"

#include "base/text.h"

namespace sightline {
namespace {

const ArgumentValue* value_with_key(std::span<const Argument> arguments, std::string_view key) {
  for (const Argument& argument : arguments) {
    if (argument.key == key) return &argument.value;
  }
  return nullptr;
}

}  // namespace

std::optional<double> value_as_number(const ArgumentValue& value) {
  if (const auto* integer = std::get_if<int64_t>(&value)) return static_cast<double>(*integer);
  if (const auto* real = std::get_if<double>(&value)) return *real;
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? 1 : 0;
  return parse_number<double>(std::get<std::string_view>(value));
}

std::string value_as_text(const ArgumentValue& value) {
  if (const auto* integer = std::get_if<int64_t>(&value)) return concat(*integer);
  if (const auto* real = std::get_if<double>(&value)) return shortest_decimal(*real);
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
  return std::string(std::get<std::string_view>(value));
}

std::optional<int64_t> integer_argument(std::span<const Argument> arguments, std::string_view key) {
  const auto text = text_argument(arguments, key);
  return text ? parse_number<int64_t>(*text) : std::nullopt;
}

std::optional<double> number_argument(std::span<const Argument> arguments, std::string_view key) {
  const ArgumentValue* value = value_with_key(arguments, key);
  return value != nullptr ? value_as_number(*value) : std::nullopt;
}

std::optional<std::string> text_argument(std::span<const Argument> arguments, std::string_view key) {
  const ArgumentValue* value = value_with_key(arguments, key);
  return value != nullptr ? std::optional(value_as_text(*value)) : std::nullopt;
}

bool flag_argument(std::span<const Argument> arguments, std::string_view key) {
  return number_argument(arguments, key).value_or(0) != 0;
}

}  // namespace sightline
