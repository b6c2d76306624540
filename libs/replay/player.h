// Runs gfxrecon-replay under our layer, until that has saved the capture that the options ask for.
#pragma once

#include <string>

#include "base/result.h"
#include "capture/progress.h"
#include "launch/profile.h"

namespace sightline {

// The path of gfxrecon-replay.
Result<std::string> find_player();

struct PlayOutcome {
  // If the player failed: how it ended and its last words, to follow its name.
  std::string failure;
};

// The profile names the player and an output. `last_frame` is where progress is complete.
Result<PlayOutcome> play_recording(LaunchProfile profile, uint64_t last_frame, Progress& progress);

}  // namespace sightline
