#pragma once

#include <string>

#include "capture/progress.h"
#include "capture/timeline/frame.h"

namespace sightline {

// Saves a part of a .sltrace as a capture of its own, with the same frame numbers, times and thumbnails.
// `range` is in the store's time. From one frame's `cpu.start` to another's `cpu.end`, it gives just those
// frames, with all their GPU work. An existing file is replaced only once the new one is complete.
Status save_range(const std::string& source, Interval range, const std::string& output, Progress& progress);

}  // namespace sightline
