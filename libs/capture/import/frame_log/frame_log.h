#pragma once

#include <string_view>

#include "base/result.h"
#include "capture/progress.h"
#include "capture/store/store_builder.h"

namespace sightline {

// Both take UTF-8 without a byte-order mark. A log that lacks a needed column still looks like one, so that
// reading it can say what is missing.
bool looks_like_frame_log(std::string_view text);
// Reads the CSV of PresentMon, MangoHud or Sightline. An error's message completes "Cannot open FILE: ...".
Status read_frame_log(std::string_view text, StoreBuilder& builder, Progress& progress);

}  // namespace sightline
