#pragma once

#include "analysis/scope.h"
#include "analysis/slice_totals.h"
#include "capture/progress.h"

namespace sightline {

struct RangeStatistics {
  // The greatest total first.
  std::vector<SliceTotals> names;
  // Including any past the limit.
  size_t name_count = 0;
  uint64_t slice_count = 0;
};

// Total and self time count only what lies in the range. Mean, p95 and maximum are of whole slices, so that
// one which the range cuts does not pass for a short one. Self time leaves out whatever is nested (see
// Family), even if its name is hidden. The p95 is exact, by nearest rank, and takes under a byte a slice.
// Asynchronous slices that never end are counted as `endless` and add no time. Nothing if cancelled.
std::optional<RangeStatistics> range_statistics(const Store& store, const Scope& scope, size_t most_names,
                                                Progress& progress);

}  // namespace sightline
