#include "replay/replay.h"

#include "base/os/file.h"
#include "base/text.h"

namespace sightline {

Status check_replayable(const Store& /*store*/, const std::string& capture) {
  return Error{concat(os::file_name(capture), " cannot be replayed; launch the program with --replayable.")};
}

std::string suggest_replay_output(const std::string& capture, uint64_t frame) {
  constexpr std::string_view kEnding = ".sltrace";
  const std::string stem =
      concat(capture.substr(0, capture.size() - (capture.ends_with(kEnding) ? kEnding.size() : 0)), "_frame_",
             frame);
  std::string path = concat(stem, kEnding);
  for (int number = 2; os::exists(path); ++number) path = concat(stem, "_", number, kEnding);
  return path;
}

Status replay_frame(const Store& store, const ReplayRequest& request, Progress& /*progress*/) {
  return check_replayable(store, request.capture);
}

}  // namespace sightline
