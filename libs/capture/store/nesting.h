#pragma once

#include <span>
#include <vector>

#include "base/result.h"
#include "capture/progress.h"
#include "capture/store/limits.h"
#include "capture/store/row.h"

namespace sightline {

// Where slices went, by their turn in the order of arrival.
class SlicePlaces {
 public:
  struct Place {
    uint32_t arrival;
    uint32_t row;
    uint32_t index;
  };

  // Nothing moved.
  SlicePlaces() = default;
  explicit SlicePlaces(std::vector<Place> places);

  // Only for slices that were followed.
  Place find(uint32_t arrival) const;

 private:
  std::vector<Place> places_;
};

struct NestedTrack {
  std::vector<Row> rows;
  SlicePlaces places;
};

// Sorts one track's slices into lanes and depths: by start, then the longer first, then in the order in which
// they came. Slices that follow one another become one row as they stand, and the first row always reuses the
// columns. `followed` names those whose places are wanted.
Result<NestedTrack> nest_slices(SliceColumns slices, std::span<const uint32_t> followed,
                                const StoreLimits& limits, const Progress& progress);

}  // namespace sightline
