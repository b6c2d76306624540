#pragma once

#include <string>

#include "base/result.h"
#include "capture/progress.h"
#include "capture/store/store.h"

namespace sightline {

// Opens a capture, telling its format by its content. A cut or damaged one opens with warnings.
Result<Store> load_capture(const std::string& path, Progress& progress);
Result<Store> load_capture(const std::string& path);

}  // namespace sightline
