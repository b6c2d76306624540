#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "capture/store/store.h"

namespace sightline {

// All slices of one name. Untimed ones are counted but add no time; if all are, the times are absent.
struct SliceTotals {
  // Points into the store.
  std::string_view name;
  uint64_t count = 0;
  uint64_t untimed = 0;
  std::optional<int64_t> total_ns;
  std::optional<int64_t> mean_ns;
  std::optional<int64_t> max_ns;
  SliceRef longest;
};

// The names of one category (see `category`), the greatest total first.
std::vector<SliceTotals> top_slices(const Store& store, std::string_view category, size_t limit = SIZE_MAX);

// Whether the slice has the argument `key`, set to true: "untimed", "coarse" and the like.
bool has_flag(const Store& store, SliceRef slice, std::string_view key);

}  // namespace sightline
