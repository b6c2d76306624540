// Where to look, and what belongs together.
#pragma once

#include <optional>
#include <vector>

#include "capture/store/store.h"

namespace sightline::analyzer {

// A few frames from the middle of the capture, clear of start-up. Everything, if it has no frames.
Interval opening_view(const Store& store);

// For the frame at `index` among the store's main frames, which must exist: the stretch of time that holds
// it, its GPU work and `neighbours` frames on each side; and its slice.
Interval view_of_frame(const Store& store, size_t index, size_t neighbours);
std::optional<SliceRef> slice_of_frame(const Store& store, size_t index);

// From a submit to its batches, or to GPU work from the submit of the batch that it ran in.
std::vector<Flow> submit_links(const Store& store, SliceRef slice);

}  // namespace sightline::analyzer
