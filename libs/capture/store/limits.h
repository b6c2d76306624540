#pragma once

#include <cstdint>

#include "capture/store/os/memory.h"

namespace sightline {

// What a store holds at most. docs/capture-format.md states the same figures.
struct StoreLimits {
  uint64_t slices = 2'000'000'000;
  uint32_t tracks = 1'000'000;
  // Within one track.
  uint32_t nesting_depth = 100'000;
  uint32_t lanes = 100'000;
  // Beyond it the system would end the program without a word, rather than refuse it memory.
  uint64_t memory_bytes = os::installed_memory();
};

}  // namespace sightline
