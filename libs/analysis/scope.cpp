#include "analysis/scope.h"

#include <algorithm>

namespace sightline {
namespace {

void narrow_to(RowPart& part, Interval range) {
  const Row& row = *part.slices;
  part.first = row.first_starting_at(range.start);
  if (part.first > 0 && row.time(part.first - 1).end > range.start) --part.first;
  part.last = row.first_starting_at(range.end);
  while (part.last < row.size() && row.time(part.last).end == range.end) ++part.last;
}

}  // namespace

std::vector<RowPart> rows_in_scope(const Store& store, const Scope& scope) {
  std::vector<RowPart> parts;
  for (TrackId track = 0; track < store.tracks().size(); ++track) {
    if (scope.tracks && !std::binary_search(scope.tracks->begin(), scope.tracks->end(), track)) continue;
    const std::vector<Row>& rows = store.tracks()[track].rows;
    for (uint32_t row = 0; row < rows.size(); ++row) {
      RowPart part{&rows[row], track, row, 0, rows[row].size()};
      if (scope.range) narrow_to(part, *scope.range);
      if (part.first < part.last) parts.push_back(part);
    }
  }
  return parts;
}

uint64_t count_slices(std::span<const RowPart> parts) {
  uint64_t count = 0;
  for (const RowPart& part : parts) count += part.last - part.first;
  return count;
}

}  // namespace sightline
