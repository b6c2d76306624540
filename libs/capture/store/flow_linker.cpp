#include "capture/store/flow_linker.h"

#include <algorithm>
#include <tuple>

#include "capture/store/cancellable_sort.h"

namespace sightline {
namespace {

std::optional<SliceRef> innermost_slice_at(const std::vector<Row>& rows, TrackId track, int64_t time) {
  std::optional<SliceRef> best;
  Interval best_time;
  for (uint32_t row = 0; row < rows.size(); ++row) {
    const size_t after = rows[row].first_starting_at(time + 1);
    if (after == 0) continue;
    const Interval found = rows[row].time(after - 1);
    if (found.end < time) continue;
    if (best && std::tie(found.start, best_time.end) < std::tie(best_time.start, found.end)) continue;
    best = {track, row, after - 1};
    best_time = found;
  }
  return best;
}

std::optional<SliceRef> next_slice_from(const std::vector<Row>& rows, TrackId track, int64_t time) {
  std::optional<SliceRef> best;
  int64_t best_start = INT64_MAX;
  for (uint32_t row = 0; row < rows.size(); ++row) {
    const size_t next = rows[row].first_starting_at(time);
    if (next == rows[row].size() || rows[row].time(next).start >= best_start) continue;
    best = {track, row, next};
    best_start = rows[row].time(next).start;
  }
  return best;
}

std::optional<SliceRef> slice_at_arrow_end(const FlowLinker::Places& places, const ArrowEnd& end) {
  const std::optional<TrackId> track = places.track_ids[end.track];
  if (!track) return std::nullopt;
  const std::vector<Row>& rows = places.tracks[*track].rows;
  for (uint32_t row = 0; row < rows.size(); ++row) {
    // Only slices without length share a start, and they come first.
    const size_t first = rows[row].first_starting_at(end.slice.start);
    const size_t after = rows[row].first_starting_at(end.slice.start + 1, first);
    if (first == after) continue;
    for (const size_t index : {first, after - 1}) {
      if (rows[row].time(index) == end.slice) return SliceRef{*track, row, index};
    }
  }
  return std::nullopt;
}

}  // namespace

void FlowLinker::add_step(SliceHandle slice, int64_t time, uint32_t scope, FlowStep step) {
  points_.push_back({step.id, time, slice, scope, step.phase, std::nullopt});
}

void FlowLinker::add_point(TrackId track, int64_t time, FlowStep step, FlowBinding binding) {
  points_.push_back({step.id, time, {track, 0}, 0, step.phase, binding});
}

void FlowLinker::link_flow(std::span<Point> points, const Places& places, Linked& linked) {
  const auto begins = [](const Point& point) { return point.phase == FlowPhase::kBegin; };
  // An arrow can point backwards: a wait starts before the work that it waits for.
  if (std::count_if(points.begin(), points.end(), begins) == 1) {
    const auto begin = std::find_if(points.begin(), points.end(), begins);
    std::rotate(points.begin(), begin, begin + 1);
  }
  const auto locate = [&](const Point& point) -> std::optional<SliceRef> {
    if (!point.binding) return places.slice(point.slice);
    const std::optional<TrackId> track = places.track_ids[point.slice.track];
    if (!track) return std::nullopt;
    const auto find = *point.binding == FlowBinding::kNext ? next_slice_from : innermost_slice_at;
    return find(places.tracks[*track].rows, *track, point.time);
  };
  std::optional<SliceRef> source;
  int64_t leaves = 0;
  for (const Point& point : points) {
    const std::optional<SliceRef> slice = locate(point);
    if (begins(point)) source.reset();
    if (!slice) {
      ++linked.points_without_slice;
    } else {
      const int64_t time =
          std::max(point.time, places.tracks[slice->track].rows[slice->row].time(slice->index).start);
      if (source && *source != *slice) linked.flows.push_back({*source, *slice, leaves, time});
      if (point.phase != FlowPhase::kBranch) {
        source = slice;
        leaves = time;
      }
    }
    if (point.phase == FlowPhase::kEnd) source.reset();
  }
}

FlowLinker::Linked FlowLinker::link(const Places& places, const Progress& progress) && {
  Linked linked;
  cancellable_sort(std::span(points_), progress, [](const Point& a, const Point& b) {
    return std::tie(a.scope, a.id, a.time) < std::tie(b.scope, b.id, b.time);
  });
  for (auto first = points_.begin(); first != points_.end() && !progress.cancelled;) {
    const auto last = std::find_if(first, points_.end(), [&](const Point& point) {
      return point.scope != first->scope || point.id != first->id;
    });
    link_flow({first, last}, places, linked);
    first = last;
  }
  for (const auto& [from, to] : arrows_) {
    if (progress.cancelled) break;
    const std::optional<SliceRef> source = slice_at_arrow_end(places, from);
    const std::optional<SliceRef> target = slice_at_arrow_end(places, to);
    if (source && target) linked.flows.push_back({*source, *target, from.time, to.time});
  }
  points_ = decltype(points_)();
  arrows_ = decltype(arrows_)();
  return linked;
}

}  // namespace sightline
