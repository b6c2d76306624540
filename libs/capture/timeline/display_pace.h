// Tells whether the display sets the pace of a window's frames. A present mode with vsync does not suffice:
// the program may be too slow to wait for it, and some servers do not wait.
#pragma once

#include <array>

#include "capture/timeline/frame.h"

namespace sightline {

class DisplayPace {
 public:
  // For each frame with vsync, in order. Single frames jitter, so it looks at the last few.
  bool add(const Frame& frame);
  void reset() { count_ = 0; }

 private:
  std::array<int64_t, 8> durations_{};
  size_t count_ = 0;
};

}  // namespace sightline
