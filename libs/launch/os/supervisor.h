// For a single-threaded program that runs another in the foreground.
#pragma once

#include <cstdint>
#include <optional>

#include "base/os/file.h"

namespace sightline::os {

struct Interruption {
  int signal = 0;
  // Ctrl+C reaches the whole process group, so the program has had it already.
  bool reached_group = false;
};

// From construction until this process ends, the signals that would end it arrive here instead.
class Interruptions {
 public:
  Interruptions();

  // Also has input when a child ends.
  int descriptor() const { return handle_.get(); }
  std::optional<Interruption> take() const;

 private:
  Handle handle_;
};

// From now on, a descendant whose parent ends becomes our child, and so stays our descendant.
void adopt_orphans();
// Collects the children that have ended, but leaves `except` to its ChildProcess.
// False once no child is left, and so no descendant.
bool reap_orphans(uint32_t except);

}  // namespace sightline::os
