#include "layer/cpu_clock.h"

namespace sightline::layer {
namespace {

// Long enough for a first rate within a part in ten thousand.
constexpr int64_t kShortestBaseline = 500'000;

constinit meta::CpuClockSample g_origin;

// The narrowest of a few tries, since an interrupt can fall between the reads.
meta::CpuClockSample read_both_clocks() {
  meta::CpuClockSample best;
  uint64_t best_width = UINT64_MAX;
  for (int attempt = 0; attempt < 5; ++attempt) {
    const uint64_t before = os::read_cycle_counter();
    const int64_t nanoseconds = os::monotonic_ns();
    const uint64_t width = os::read_cycle_counter() - before;
    if (width >= best_width) continue;
    best_width = width;
    best = {before + width / 2, nanoseconds, 0};
  }
  return best;
}

}  // namespace

void start_cpu_clock() {
  g_hot.uses_cycle_counter = os::cycle_counter_is_reliable();
  if (!g_hot.uses_cycle_counter) return;
  g_origin = read_both_clocks();
  os::sleep_ns(kShortestBaseline);
}

meta::CpuClockSample sample_cpu_clock() {
  if (!g_hot.uses_cycle_counter) {
    const int64_t now = os::monotonic_ns();
    return {static_cast<uint64_t>(now), now, 1};
  }
  meta::CpuClockSample sample = read_both_clocks();
  sample.ns_per_tick = static_cast<double>(sample.monotonic_ns - g_origin.monotonic_ns) /
                       static_cast<double>(sample.ticks - g_origin.ticks);
  return sample;
}

}  // namespace sightline::layer
