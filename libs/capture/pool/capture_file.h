#pragma once

#include "base/os/file.h"

namespace sightline {

// An empty, locked file at `path`. If that is taken, the name gains the PID: another capture is never
// overwritten, unless `replace_old` allows it for one that no process is writing.
Result<os::File> claim_capture_file(const std::string& path, bool replace_old);

// The same under a new name: the prefix, the time and the suffix. Its directory is created if need be.
Result<os::File> create_capture_file(const std::string& prefix, std::string_view suffix = {});

}  // namespace sightline
