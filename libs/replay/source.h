// Finds what a capture's frames were recorded into.
#pragma once

#include <string>

#include "base/result.h"
#include "capture/store/store.h"

namespace sightline {

// Fails unless they are presents of a replayable launch.
Result<const Track*> replayable_frames(const Store& store, const std::string& capture);

// The path of the recording that was being written at that time.
Result<std::string> find_recording(const Store& store, const Track& frames, const std::string& capture,
                                   int64_t time);

}  // namespace sightline
