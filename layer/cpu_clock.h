// The clock of all CPU records: the cycle counter where it is reliable, at half the cost of the system's
// clock.
#pragma once

#include "base/os/clock.h"
#include "capture/metadata.wire.h"
#include "layer/hot_state.h"

namespace sightline::layer {

// Before any other use.
void start_cpu_clock();

inline uint64_t now_ticks() {
  return g_hot.uses_cycle_counter ? os::read_cycle_counter() : static_cast<uint64_t>(os::monotonic_ns());
}

meta::CpuClockSample sample_cpu_clock();

// For ticks near the sample.
inline int64_t to_nanoseconds(uint64_t ticks, const meta::CpuClockSample& sample) {
  const auto distance = static_cast<double>(static_cast<int64_t>(ticks - sample.ticks));
  return sample.monotonic_ns + static_cast<int64_t>(distance * sample.ns_per_tick);
}

}  // namespace sightline::layer
