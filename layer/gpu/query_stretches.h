// Walks over the queries of a batch's executions, to reset them or to copy their results.
#pragma once

#include <span>

#include "layer/gpu/batch.h"

namespace sightline::layer {

// Consecutive queries whose results are consecutive too.
struct Stretch {
  SlotRange slots;
  uint32_t first_result = 0;
  uint32_t values_per_slot = 1;

  VkDeviceSize stride() const { return values_per_slot * sizeof(uint64_t); }
  VkQueryResultFlags flags() const {
    return VK_QUERY_RESULT_64_BIT | (values_per_slot == 2 ? VK_QUERY_RESULT_WITH_AVAILABILITY_BIT : 0);
  }
  uint32_t end_result() const { return first_result + slots.used * values_per_slot; }
  bool is_continued_by(const Stretch& next) const {
    return next.slots.pool == slots.pool && next.slots.first == slots.first + slots.used &&
           next.first_result == end_result() && next.values_per_slot == values_per_slot;
  }
};

template <class Visit>
void for_each_stretch(std::span<const Execution> executions, Visit visit) {
  Stretch stretch;
  for (const Execution& execution : executions) {
    if (!execution.timed) continue;
    uint32_t result = execution.first_result;
    for (const SlotRange& range : execution.recording->ranges()) {
      const Stretch next{range, result, execution.recording->values_per_slot()};
      result = next.end_result();
      if (stretch.is_continued_by(next)) {
        stretch.slots.used += range.used;
        continue;
      }
      if (stretch.slots.used != 0) visit(stretch);
      stretch = next;
    }
  }
  if (stretch.slots.used != 0) visit(stretch);
}

template <class Visit>
void for_each_statistics_range(std::span<const Execution> executions, Visit visit) {
  for (const Execution& execution : executions) {
    if (!execution.timed) continue;
    for (const CommandNotes::Range& range : execution.recording->statistics_ranges())
      visit(range, execution.first_statistic + range.first_value);
  }
}

}  // namespace sightline::layer
