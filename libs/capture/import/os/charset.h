#pragma once

#include <string>
#include <string_view>

#include "base/result.h"

namespace sightline::os {

// `charset` is a name such as "UTF-16LE". Each unit of `unit_bytes` that means nothing becomes U+FFFD, and a
// cut last character is dropped.
Result<std::string> convert_to_utf8(std::string_view bytes, const char* charset, size_t unit_bytes);

}  // namespace sightline::os
