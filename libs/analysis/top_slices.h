#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analysis/slice_totals.h"

namespace sightline {

struct TopList {
  // For scripts, such as "top_passes"; and for people.
  std::string_view key;
  std::string_view title;
  std::vector<SliceTotals> names;
};

// Where the time went, whatever the capture's source, in one pass over it. Always the same lists in the same
// order; those of work that the capture lacks are empty.
std::vector<TopList> top_lists(const Store& store, size_t limit);

// With its category, if another in the list has the same name.
std::string distinct_name(const TopList& list, const SliceTotals& totals);

}  // namespace sightline
