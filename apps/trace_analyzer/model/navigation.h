// Where to look, and what belongs together.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "analysis/hitches.h"
#include "analysis/pacing.h"
#include "capture/store/store.h"
#include "trace_analyzer/model/name_mask.h"

namespace sightline::analyzer {

// The frame that the capture was saved for, else the worst hitch, else a typical frame. Without frames, the
// stretch that holds nearly all the slices.
Interval opening_view(const Store& store, std::span<const Hitch> hitches);

// These give places among the store's main frames.
std::optional<size_t> worst_hitch(std::span<const Hitch> hitches);
// The last that starts by then, or else the first.
std::optional<size_t> frame_at(const Store& store, int64_t time);

// For the frame at `index` among the store's main frames, which must exist: the stretch of time that holds
// it, its GPU work and `neighbours` frames on each side; and its slice.
Interval view_of_frame(const Store& store, size_t index, size_t neighbours);
std::optional<SliceRef> slice_of_frame(const Store& store, size_t index);

// What led to the slice and what it led to, however many steps away: the nearest `limit` arrows.
std::vector<Flow> flow_chain(const Store& store, SliceRef slice, size_t limit);

// These skip what the mask leaves out. In the slice's row:
std::optional<SliceRef> neighbour_of(const Store& store, SliceRef slice, bool next, const NameMask& shown);
// The slice that it lies in, or the first that lies in it.
std::optional<SliceRef> relative_of(const Store& store, SliceRef slice, bool inner, const NameMask& shown);
// Of those in its row that have its name but for numbers, the one with the median duration.
SliceRef typical_slice(const Store& store, SliceRef slice);

// "Frame 12" and "Frame 13" are the same sort of thing.
std::string_view without_last_number(std::string_view name);

}  // namespace sightline::analyzer
