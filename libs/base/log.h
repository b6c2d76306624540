// Messages on standard error, as "sightline: TEXT". Usable from any thread and during exit; never throws.
#pragma once

#include <string_view>

namespace sightline::log {

void info(std::string_view message) noexcept;
void warning(std::string_view message) noexcept;
void error(std::string_view message) noexcept;

}  // namespace sightline::log
