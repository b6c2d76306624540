// Runs a launch from a terminal to its end. It takes over this process's signals and orphans for good.
#pragma once

#include <functional>
#include <set>

#include "ipc/protocol.pb.h"
#include "launch/launch.h"

namespace sightline {

struct ForegroundOutcome {
  os::ExitStatus status;
  bool never_used_vulkan = false;
  std::set<uint32_t> vulkan_pids;
  // Why the layer never came into play, if a cause was seen. It has been logged.
  std::string obstacle;
};

// Passes termination signals on to the program. After the program it waits for descendants that wear the
// layer, unless interrupted: then it asks them to end their captures, and leaves them running. If nothing
// connects for a while, it logs a diagnosis.
Result<ForegroundOutcome> run_in_foreground(
    const Launch& launch, const std::function<void(const pb::ipc::CaptureStatus&)>& on_capture_change);

}  // namespace sightline
