#pragma once

#include "base/os/file.h"
#include "layer/settings.h"

namespace sightline::layer {

// An empty, locked file at `path`. If that is taken, the name gains the PID: another capture is never
// overwritten, unless `replace_old` allows it for one that no process is writing.
Result<os::File> claim_capture_file(const std::string& path, bool replace_old);

// A path in the launch's capture directory, which is created if need be.
Result<std::string> new_capture_path(const Settings& settings);

}  // namespace sightline::layer
