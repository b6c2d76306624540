#pragma once

#include <cstddef>
#include <string_view>

#include "base/result.h"
#include "capture/progress.h"
#include "capture/store/store_builder.h"

namespace sightline {

struct SltraceOptions {
  // The bytes are a read-only mapping of a file, whose pages can be given back once they have been read.
  bool is_mapped_file = false;
  // 0 is as many as help. The result is the same with any number.
  size_t threads = 0;
};

// Reads all that is sound, and reports the rest to the builder as warnings. An error's message completes
// "Cannot open FILE: ...". It takes the progress to the end of its phase.
Status read_sltrace(std::string_view bytes, StoreBuilder& builder, Progress& progress,
                    const SltraceOptions& options = {});

}  // namespace sightline
