#pragma once

#include <vector>

#include "base/string_map.h"
#include "capture/metadata.wire.h"
#include "capture/records.h"

namespace sightline::layer {

// One call that created pipelines. Its times are in ticks.
struct Compile {
  uint64_t start;
  uint64_t end;
  uint32_t pipelines;
};

// What one device has done since the service thread last asked.
struct LiveEvents {
  struct PassTotal {
    uint32_t count = 0;
    uint64_t gpu_ticks = 0;
  };

  uint32_t device = 0;
  double ns_per_gpu_tick = 1;
  // The latest, if the driver gives any.
  std::optional<meta::GpuClockSample> calibration;
  std::vector<Mark> marks;
  std::vector<Compile> compiles;
  StringMap<PassTotal> passes;
  // Events were dropped after these, because nobody took them in time.
  bool overflowed = false;
};

}  // namespace sightline::layer
