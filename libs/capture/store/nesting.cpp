#include "capture/store/nesting.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>

namespace sightline {
namespace {

// The ends of the slices that are open in one lane, outermost first.
class Lane {
 public:
  // Slices come by start. Nothing if this one would overlap another without nesting.
  std::optional<uint32_t> try_add(Interval time) {
    while (!open_ends_.empty() && open_ends_.back() <= time.start) open_ends_.pop_back();
    if (!open_ends_.empty() && time.end > open_ends_.back()) return std::nullopt;
    open_ends_.push_back(time.end);
    return static_cast<uint32_t>(open_ends_.size() - 1);
  }

 private:
  std::vector<int64_t> open_ends_;
};

}  // namespace

Result<NestedTrack> nest_slices(Row::Columns slices, bool keep_places,
                                const std::function<bool(size_t done)>& proceed) {
  if (!proceed(0)) return Error{"cancelled"};
  std::vector<size_t> order(slices.starts.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](size_t a, size_t b) {
    return std::tie(slices.starts[a], slices.durations[b]) < std::tie(slices.starts[b], slices.durations[a]);
  });
  using LaneAndDepth = std::pair<uint32_t, uint32_t>;
  std::vector<Lane> lanes;
  std::map<LaneAndDepth, Row::Columns> rows;
  std::vector<std::pair<LaneAndDepth, uint32_t>> places(keep_places ? order.size() : 0);
  for (const size_t i : order) {
    const Interval time{slices.starts[i], slices.starts[i] + slices.durations[i]};
    uint32_t lane = 0;
    std::optional<uint32_t> depth;
    for (;; ++lane) {
      if (lane == lanes.size()) lanes.emplace_back();
      depth = lanes[lane].try_add(time);
      if (depth) break;
    }
    Row::Columns& row = rows[{lane, *depth}];
    if (keep_places) places[i] = {{lane, *depth}, static_cast<uint32_t>(row.starts.size())};
    row.starts.push_back(time.start);
    row.durations.push_back(time.duration());
    row.names.push_back(slices.names[i]);
    row.arguments.push_back(slices.arguments[i]);
  }
  NestedTrack nested;
  std::map<LaneAndDepth, uint32_t> row_numbers;
  for (auto& [key, columns] : rows) {
    row_numbers[key] = static_cast<uint32_t>(nested.rows.size());
    nested.rows.emplace_back(key.first, key.second, std::move(columns));
  }
  for (const auto& [key, index] : places) nested.places.push_back({row_numbers[key], index});
  return nested;
}

}  // namespace sightline
