#pragma once

#include <atomic>
#include <cstdint>

namespace sightline::layer {

// All that hooks read on every call, in one cache line that changes only when a capture, a client or a
// thread comes or goes.
struct alignas(64) HotState {
  // The number of the capture that takes new calls and submits, or 0.
  std::atomic<uint32_t> recording{0};
  // The number of the capture that still takes GPU results, or 0.
  std::atomic<uint32_t> collecting{0};
  // Changes with the pool, so that a thread notices that its block is gone.
  std::atomic<uint32_t> pool_generation{0};
  // How many forks lie between the process that loaded the layer and this one.
  std::atomic<uint32_t> fork_depth{0};
  // Of those that have recorded a call.
  std::atomic<uint32_t> ended_threads{0};
  // A capture at draw detail runs or is about to.
  std::atomic<bool> draws_wanted{false};
  std::atomic<bool> metrics_wanted{false};
  // Like `recording`, unless the launch asks for few calls.
  std::atomic<bool> timing_calls{false};
  // The capture begins with what the flight recorder held.
  std::atomic<bool> continues_flight{false};
  // From when a capture of that kind is asked for until it is saved.
  std::atomic<bool> capturing_frames{false};
  std::atomic<bool> capturing_stream{false};
  // From when commands are recorded for a frame capture until it is saved.
  std::atomic<bool> disturbed{false};
  bool launched_at_draw_detail = false;
  bool times_few_calls = false;
  bool times_all_calls = false;
  bool uses_cycle_counter = false;
};

inline constinit HotState g_hot;

inline bool is_timing_calls() {
  return g_hot.timing_calls.load(std::memory_order_relaxed);
}

inline bool is_recording() {
  return g_hot.recording.load(std::memory_order_relaxed) != 0;
}

}  // namespace sightline::layer
