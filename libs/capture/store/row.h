#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "capture/timeline/frame.h"

namespace sightline {

using NameId = uint32_t;

// The slices of one lane and depth of a track, as columns. They are sorted and do not overlap.
class Row {
 public:
  struct Columns {
    std::vector<int64_t> starts;
    std::vector<int64_t> durations;
    std::vector<NameId> names;
    // Places in the store's table of arguments. It stops after the last slice that has any.
    std::vector<uint32_t> arguments;
  };

  Row(uint32_t lane, uint32_t depth, Columns columns);

  uint32_t lane() const { return lane_; }
  uint32_t depth() const { return depth_; }
  size_t size() const { return columns_.starts.size(); }
  Interval time(size_t i) const { return {columns_.starts[i], columns_.starts[i] + columns_.durations[i]}; }
  NameId name(size_t i) const { return columns_.names[i]; }
  uint32_t argument_set(size_t i) const { return i < columns_.arguments.size() ? columns_.arguments[i] : 0; }

  // Each returns size() if there is none. `from` is where the search begins.
  size_t first_starting_at(int64_t time, size_t from = 0) const;
  size_t first_ending_at(int64_t time) const;
  // The longest in [first, last), which must not be empty, in logarithmic time.
  size_t longest(size_t first, size_t last) const;

 private:
  struct Longest {
    int64_t duration;
    size_t index;
  };

  Longest entry(size_t level, size_t i) const {
    return level == 0 ? Longest{columns_.durations[i], i} : summary_[level - 1][i];
  }

  uint32_t lane_;
  uint32_t depth_;
  Columns columns_;
  // Each level holds the longest of each block of the level below.
  std::vector<std::vector<Longest>> summary_;
};

}  // namespace sightline
