#include "analysis/top_slices.h"

#include <algorithm>
#include <initializer_list>

#include "analysis/scope.h"
#include "base/text.h"
#include "capture/events/gpu_state/gpu_state_names.h"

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
  lists.push_back({"top_tasks", "Top user tasks", take_category(slices, category::kTask)});
  lists.push_back(
      {"top_compiles", "Longest pipeline compilations", take_category(slices, category::kCompile)});
  // The former are in the calls' time already, and the latter are not the program's.
  for (const std::string_view other : {category::kAllocation, category::kOwnWork})
    take_category(slices, other);
  std::vector<SliceTotals> threads = totals_of_kinds(store, {TrackKind::kCpuCore});
  take_category(threads, "sched.sightline");
  std::vector<SliceTotals> async = totals_of_kinds(store, {TrackKind::kAsync});
  take_category(async, gpu_state::kLargestCategory);
  lists.push_back({"top_gpu_work", "Top GPU work", totals_of_kinds(store, {TrackKind::kGpuQueue})});
  lists.push_back({"top_slices", "Top slices on threads", std::move(slices)});
  lists.push_back({"top_async", "Top asynchronous slices", std::move(async)});
  lists.push_back({"top_threads", "Top threads by time on a CPU core", std::move(threads)});
  for (TopList& list : lists) {
    std::erase_if(list.names, [](const SliceTotals& entry) { return entry.instant; });
    keep_greatest(list.names, limit);
  }
  return lists;
}

std::string distinct_name(const TopList& list, const SliceTotals& totals) {
  const bool repeats = std::count_if(list.names.begin(), list.names.end(),
                                     [&](const SliceTotals& other) { return other.name == totals.name; }) > 1;
  return repeats && !totals.category.empty() ? concat(totals.name, " (", totals.category, ")")
                                             : std::string(totals.name);
}

}  // namespace sightline
