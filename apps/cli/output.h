// Standard output, for people and for scripts.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "base/result.h"

namespace sightline::cli {

using Json = nlohmann::ordered_json;

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

// Such as "16.67 ms", or "n/a".
std::string with_unit(std::optional<double> value, int decimals, std::string_view unit);

// `alignment` has an l or an r for each column. Cells may hold any text.
std::string format_table(const std::vector<std::vector<std::string>>& rows, std::string_view alignment,
                         std::string_view indent = {});

Status print(std::string_view text);
// A negative indent gives one line.
Status print_json(const Json& json, int indent);

inline Result<int> exit_status_of(const Status& status) {
  return status ? Result<int>(0) : status.error();
}

}  // namespace sightline::cli
