#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.h"
#include "capture/progress.h"
#include "capture/store/store.h"

namespace sightline {

struct ExportFormat {
  std::string_view ending;
  std::string_view description;
};

inline constexpr std::array<ExportFormat, 4> kExportFormats{
    {{".json", "Chrome JSON"}, {".pftrace", "Perfetto"}, {".csv", "frames as CSV"}, {".sqlite", "SQLite"}}};

// Whether the path's ending names a format that export_capture writes.
Status check_export_format(const std::string& path);

// Writes everything, or what overlaps `range`, which is in the store's time. Slices and frames stay whole.
// An existing file is replaced only once the new one is complete, so an error or a cancel leaves it alone.
Status export_capture(const Store& store, const std::string& path, std::optional<Interval> range,
                      Progress& progress);
Status export_capture(const Store& store, const std::string& path);

}  // namespace sightline
