// Which frame an image belongs to. Only a reader knows how a capture's frames are numbered.
#pragma once

#include <optional>

#include "capture/store/store.h"

namespace sightline {

// The frame that the window's present ends, given a time during that call.
std::optional<uint64_t> frame_presented_at(const Store& store, ProcessId process, uint32_t window,
                                           int64_t time);
// The latest of the main frames whose GPU work spans the time.
std::optional<uint64_t> frame_drawing_at(const Store& store, ProcessId process, int64_t time);

}  // namespace sightline
