#pragma once

#include <string>

#include "base/result.h"
#include "capture/store/store.h"

namespace sightline {

// Whether the path's ending names a format that export_capture writes.
Status check_export_format(const std::string& path);

// An existing file is replaced only once the new one is complete.
Status export_capture(const Store& store, const std::string& path);

}  // namespace sightline
