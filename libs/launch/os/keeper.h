// A small process between a launcher and its program, which lasts until the program's last descendant has
// ended. It adopts orphans, so that none can slip away from a Stop, and it keeps the file of their output
// small, even once the launcher has died. The program does not depend on it.
#pragma once

#include <functional>

#include "base/os/file.h"

namespace sightline::os {

// The first thing that the keeper writes. The program's wait status follows as an int, and then the end.
struct KeeperReport {
  int keeper = 0;
  int program = 0;
  // An errno value, if the program did not start.
  int error = 0;
};

// `spawn` runs in the keeper, where it must not allocate. It returns 0 or an errno value.
// Once this has returned, reading `news` never blocks.
KeeperReport start_keeper(const std::function<int(int& pid)>& spawn, const Handle& output, Handle& news);

}  // namespace sightline::os
