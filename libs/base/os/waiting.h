#pragma once

#include <cstdint>
#include <span>

#include "base/os/file.h"

namespace sightline::os {

// Returns when one of the descriptors has input or is closed, on a signal, or after the time.
// A negative time means no limit. False if the time passed.
bool wait_for_input(std::span<const int> descriptors, int64_t timeout_ns);

// Ends another thread's wait_for_input.
class Wakeup {
 public:
  Wakeup();
  int descriptor() const { return handle_.get(); }
  void signal() const;
  void clear() const;

 private:
  Handle handle_;
};

}  // namespace sightline::os
