#pragma once

#include <string_view>

#include "base/result.h"
#include "capture/progress.h"
#include "capture/timeline/timeline_sink.h"

namespace sightline {

// Reads all that is sound, and reports the rest to the sink as warnings. An error's message completes
// "Cannot open FILE: ...".
Status read_sltrace(std::string_view bytes, TimelineSink& sink, Progress& progress);

}  // namespace sightline
