// A failure of the layer's own must never reach the program.
#pragma once

#include <atomic>
#include <string_view>

#include "base/log.h"

namespace sightline::layer {

class WarnOnce {
 public:
  void operator()(std::string_view message) noexcept {
    if (!said_.exchange(true)) log::warning(message);
  }

 private:
  std::atomic<bool> said_{false};
};

inline constinit WarnOnce g_warn_of_exception;

// False if the work threw, which in practice means that memory ran out.
template <class Work>
bool guarded(Work&& work) noexcept {
  try {
    work();
    return true;
  } catch (...) {
    g_warn_of_exception("The profiler ran out of memory; some of its data will be missing.");
    return false;
  }
}

}  // namespace sightline::layer
