#pragma once

#include <atomic>
#include <cstdint>

namespace sightline::layer {

// When the latest capture began and ceased to record, on CLOCK_MONOTONIC; INT64_MAX until it has. The
// kernel's records are read later than they happen, and are cut to this.
inline constinit std::atomic<int64_t> g_recording_began_ns{0};
inline constinit std::atomic<int64_t> g_recording_ended_ns{INT64_MAX};

}  // namespace sightline::layer
