#pragma once

#include <functional>
#include <vector>

#include "base/result.h"
#include "capture/store/row.h"

namespace sightline {

struct NestedTrack {
  struct Place {
    uint32_t row;
    uint32_t index;
  };

  // Where the slice went that arrived as number `arrival`.
  Place place(size_t arrival) const {
    return places.empty() ? Place{0, static_cast<uint32_t>(arrival)} : places[arrival];
  }

  std::vector<Row> rows;
  // Empty if nothing moved, or if they were not asked for.
  std::vector<Place> places;
};

// Sorts one track's slices into lanes and depths: by start, then the longer first, then in the order in which
// they came. `proceed` is told now and then how many are done, and returns false to cancel.
Result<NestedTrack> nest_slices(Row::Columns slices, bool keep_places,
                                const std::function<bool(size_t done)>& proceed);

}  // namespace sightline
