#include <sys/resource.h>

#include <algorithm>

#include "inspect/commands/shader_text/os/limits.h"

namespace sightline::os {

void limit_this_process(uint64_t memory_bytes, uint64_t processor_seconds) {
  const auto lower = [](auto resource, rlim_t most) {
    rlimit limit{};
    if (getrlimit(resource, &limit) != 0) return;
    limit.rlim_cur = std::min(limit.rlim_cur, most);
    setrlimit(resource, &limit);
  };
#ifndef __SANITIZE_ADDRESS__
  // The sanitizer has already reserved far more.
  lower(RLIMIT_DATA, memory_bytes);
#else
  static_cast<void>(memory_bytes);
#endif
  lower(RLIMIT_CPU, processor_seconds);
  lower(RLIMIT_CORE, 0);
}

}  // namespace sightline::os
