// A full frame capture out of a capture whose launch was replayable: GFXReconstruct plays its recording under
// our layer.
#pragma once

#include <string>

#include "base/result.h"
#include "capture/progress.h"
#include "capture/store/store.h"

namespace sightline {

struct ReplayRequest {
  // The file that the store was loaded from. Its recording lies beside it.
  std::string capture;
  // The number of one of the store's main frames.
  uint64_t frame = 0;
  std::string output;
};

// Why no frame of the capture can be replayed, if so. It is quick enough for a window's thread.
Status check_replayable(const Store& store, const std::string& capture);

// A free name beside the capture, such as "game_frame_57.sltrace".
std::string suggest_replay_output(const std::string& capture, uint64_t frame);

// Blocks while all frames up to the wanted one are played. After a failure or cancellation() an existing
// output is untouched.
Status replay_frame(const Store& store, const ReplayRequest& request, Progress& progress);

}  // namespace sightline
