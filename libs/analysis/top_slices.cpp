#include "analysis/top_slices.h"

#include <algorithm>
#include <initializer_list>

#include "analysis/scope.h"

namespace sightline {
namespace {

std::vector<SliceTotals> totals_of_kinds(const Store& store, std::initializer_list<TrackKind> kinds) {
  TotalsByName totals(store);
  for (const RowPart& part : rows_in_scope(store, {})) {
    if (std::find(kinds.begin(), kinds.end(), store.tracks()[part.track].info.kind) == kinds.end()) continue;
    const Row& row = *part.slices;
    for (size_t i = part.first; i < part.last; ++i)
      totals.add(totals.place_of(row.name(i)), {part.track, part.row, i}, row.time(i).duration());
  }
  return std::move(totals).finish();
}

std::vector<SliceTotals> take_category(std::vector<SliceTotals>& totals, std::string_view category) {
  const auto first = std::partition(totals.begin(), totals.end(),
                                    [&](const SliceTotals& entry) { return entry.category != category; });
  std::vector<SliceTotals> taken(first, totals.end());
  totals.erase(first, totals.end());
  return taken;
}

}  // namespace

std::vector<TopList> top_lists(const Store& store, size_t limit) {
  // Together, because a JSON file that does not describe its tracks has passes on threads.
  std::vector<SliceTotals> slices = totals_of_kinds(store, {TrackKind::kPasses, TrackKind::kThread});
  std::vector<TopList> lists;
  lists.push_back({"top_passes", "Top GPU passes", take_category(slices, category::kPass)});
  lists.push_back({"top_calls", "Top Vulkan calls on the CPU", take_category(slices, category::kApi)});
  lists.push_back({"top_gpu_work", "Top GPU work", totals_of_kinds(store, {TrackKind::kGpuQueue})});
  lists.push_back({"top_slices", "Top slices on threads", std::move(slices)});
  lists.push_back({"top_async", "Top asynchronous slices", totals_of_kinds(store, {TrackKind::kAsync})});
  lists.push_back(
      {"top_threads", "Top threads by time on a CPU core", totals_of_kinds(store, {TrackKind::kCpuCore})});
  for (TopList& list : lists) {
    std::erase_if(list.names, [](const SliceTotals& entry) { return entry.instant; });
    keep_greatest(list.names, limit);
  }
  return lists;
}

}  // namespace sightline
