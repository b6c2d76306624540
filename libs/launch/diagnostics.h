// "Save diagnostics": logs and facts about the system in one text file, for a bug report. Nothing is sent.
// It reads many small files and is safe on any thread, so a window calls it from a worker.
#pragma once

#include <string>
#include <vector>

#include "launch/profile.h"

namespace sightline {

struct DiagnosticsRequest {
  struct Log {
    std::string title;
    std::string text;
  };

  // Such as the monitor's messages and each program's output. Of a long one the end is kept.
  std::vector<Log> logs;
  std::vector<LaunchProfile> launches;
  // To describe besides the running targets, which are found without help.
  std::vector<uint32_t> processes;
};

// Only variables that concern graphics are given with their values. The values of those that are named like
// secrets are also struck from the logs and arguments.
Status save_diagnostics(const std::string& path, const DiagnosticsRequest& request);

}  // namespace sightline
