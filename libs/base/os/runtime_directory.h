#pragma once

#include <string>

#include "base/result.h"

namespace sightline::os {

// Where sockets and recorder pools live: in memory, and closed to other users. Created on demand.
// SIGHTLINE_RUNTIME_DIR overrides the place.
Result<std::string> runtime_directory();

}  // namespace sightline::os
