#pragma once

#include <string_view>

#include "base/result.h"
#include "capture/progress.h"
#include "capture/store/store_builder.h"

namespace sightline {

// Both take UTF-8 without a byte-order mark.
bool starts_like_json(std::string_view text);
// Reads Chrome's trace event format. An error's message completes "Cannot open FILE: ...".
Status read_chrome_json(std::string_view text, StoreBuilder& builder, Progress& progress);

}  // namespace sightline
