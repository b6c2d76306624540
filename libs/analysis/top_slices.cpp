#include "analysis/top_slices.h"

#include <algorithm>
#include <tuple>

namespace sightline {
namespace {

constexpr uint32_t kOtherCategory = UINT32_MAX;

void add_slice(SliceTotals& totals, const Store& store, SliceRef slice) {
  if (totals.count++ == 0) totals.longest = slice;
  const int64_t duration = store.time(slice).duration();
  if (duration == 0 && has_flag(store, slice, "untimed")) {
    ++totals.untimed;
    return;
  }
  totals.total_ns = totals.total_ns.value_or(0) + duration;
  if (duration > totals.max_ns.value_or(-1)) {
    totals.max_ns = duration;
    totals.longest = slice;
  }
}

}  // namespace

bool has_flag(const Store& store, SliceRef slice, std::string_view key) {
  return store.argument(slice, key) == ArgumentValue(true);
}

std::vector<SliceTotals> top_slices(const Store& store, std::string_view category, size_t limit) {
  std::vector<SliceTotals> totals;
  std::vector<uint32_t> places(store.name_count(), kOtherCategory);
  for (NameId id = 0; id < store.name_count(); ++id) {
    if (store.name(id).category != category) continue;
    places[id] = static_cast<uint32_t>(totals.size());
    totals.push_back({.name = store.name(id).text});
  }
  if (totals.empty()) return totals;

  for (TrackId track = 0; track < store.tracks().size(); ++track) {
    const std::vector<Row>& rows = store.tracks()[track].rows;
    for (uint32_t row = 0; row < rows.size(); ++row) {
      for (size_t i = 0; i < rows[row].size(); ++i) {
        const uint32_t place = places[rows[row].name(i)];
        if (place != kOtherCategory) add_slice(totals[place], store, {track, row, i});
      }
    }
  }
  for (SliceTotals& entry : totals) {
    if (entry.total_ns) entry.mean_ns = *entry.total_ns / static_cast<int64_t>(entry.count - entry.untimed);
  }
  std::sort(totals.begin(), totals.end(), [](const SliceTotals& a, const SliceTotals& b) {
    return std::tie(b.total_ns, b.count, a.name) < std::tie(a.total_ns, a.count, b.name);
  });
  totals.resize(std::min(limit, totals.size()));
  return totals;
}

}  // namespace sightline
