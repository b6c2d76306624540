#pragma once

#include <cstddef>
#include <cstdint>

#include "capture/store/block_summary.h"
#include "capture/store/slice_columns.h"

namespace sightline {

// The slices of one lane and depth of a track, as columns. They are sorted and do not overlap.
class Row {
 public:
  Row(uint32_t lane, uint32_t depth, SliceColumns slices);

  uint32_t lane() const { return lane_; }
  uint32_t depth() const { return depth_; }
  size_t size() const { return slices_.size(); }
  Interval time(size_t i) const { return slices_.time(i); }
  NameId name(size_t i) const { return slices_.name(i); }
  uint32_t argument_set(size_t i) const { return slices_.argument_set(i); }

  // Each returns size() if there is none. `from` is where the search begins.
  size_t first_starting_at(int64_t time, size_t from = 0) const;
  size_t first_ending_at(int64_t time) const;
  // The longest in [first, last), which must not be empty, in logarithmic time.
  size_t longest(size_t first, size_t last) const;

 private:
  struct Longest {
    int64_t duration = -1;
    size_t index = 0;

    void merge(const Longest& other) {
      const bool longer = other.duration > duration;
      index = longer ? other.index : index;
      duration = longer ? other.duration : duration;
    }
  };

  auto entries() const {
    return [this](size_t i) { return Longest{slices_.duration(i), i}; };
  }

  uint32_t lane_;
  uint32_t depth_;
  SliceColumns slices_;
  // Large blocks, so that it costs a sixteenth of a byte a slice.
  BlockSummary<Longest, 256> summary_;
};

}  // namespace sightline
