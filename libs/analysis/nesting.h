// Visits slices as a tree, in one pass and in memory that grows only with the depth.
#pragma once

#include <algorithm>
#include <tuple>
#include <vector>

#include "analysis/scope.h"
#include "analysis/work_meter.h"

namespace sightline {

// Rows whose slices nest in one another, outermost first: one lane of a track; or the first lanes of a GPU
// queue's tracks, since commands lie in passes, and those in labels and batches.
using Family = std::vector<RowPart>;

bool is_queue_work(TrackKind kind);
std::vector<Family> families_of(const Store& store, std::span<const RowPart> parts);

struct NestedSlice {
  SliceRef ref;
  NameId name = 0;
  Interval time;
  // The part of it that is in range; and how much of that no slice that began in it covers.
  int64_t clipped_ns = 0;
  int64_t self_ns = 0;
  // What the visitor's `enter` returned for it.
  uint32_t tag = 0;
};

// The slices of several rows by start; of those that start together, the outermost first.
class RowMerger {
 public:
  explicit RowMerger(const Family& family);

  bool empty() const { return heap_.empty(); }
  NestedSlice take();

 private:
  struct Cursor {
    Interval time;
    const RowPart* part;
    size_t index;

    bool operator>(const Cursor& other) const {
      return std::tie(time.start, other.time.end, part) > std::tie(other.time.start, time.end, other.part);
    }
  };

  std::vector<Cursor> heap_;
};

// Calls `enter(slice, parent's tag)` for each slice before those in it, and `leave(slice)` after them, when
// its self time is known. Outermost slices get `root` for a parent. False if cancelled.
template <class Enter, class Leave>
[[nodiscard]] bool walk_nested(const Family& family, std::optional<Interval> range, uint32_t root,
                               WorkMeter& meter, const Enter& enter, const Leave& leave) {
  const Interval limits = range.value_or(Interval{INT64_MIN, INT64_MAX});
  const auto clipped = [&](int64_t start, int64_t end) {
    return std::max<int64_t>(0, std::min(end, limits.end) - std::max(start, limits.start));
  };
  struct Open {
    NestedSlice slice;
    // Its self time is settled up to here.
    int64_t settled;
  };
  std::vector<Open> open;
  const auto close_innermost = [&](int64_t until) {
    Open& innermost = open.back();
    innermost.slice.self_ns += clipped(innermost.settled, std::min(until, innermost.slice.time.end));
    leave(innermost.slice);
    open.pop_back();
  };
  for (RowMerger merger(family); !merger.empty();) {
    if (!meter.step()) return false;
    NestedSlice slice = merger.take();
    const auto holds_slice = [&](const NestedSlice& outer) {
      const bool same_row = outer.ref.track == slice.ref.track && outer.ref.row == slice.ref.row;
      return !same_row && slice.time.end <= outer.time.end;
    };
    while (!open.empty() && !holds_slice(open.back().slice)) close_innermost(slice.time.start);
    if (!open.empty()) {
      Open& parent = open.back();
      parent.slice.self_ns += clipped(parent.settled, slice.time.start);
      parent.settled = std::max(parent.settled, slice.time.end);
    }
    slice.clipped_ns = clipped(slice.time.start, slice.time.end);
    slice.tag = enter(slice, open.empty() ? root : open.back().slice.tag);
    open.push_back({slice, slice.time.start});
  }
  while (!open.empty()) close_innermost(INT64_MAX);
  return true;
}

}  // namespace sightline
