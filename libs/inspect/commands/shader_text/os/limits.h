#pragma once

#include <cstdint>

namespace sightline::os {

// Past either limit the process ends, and it leaves no core dump.
void limit_this_process(uint64_t memory_bytes, uint64_t processor_seconds);

}  // namespace sightline::os
