#pragma once

#include <cstdint>
#include <optional>

namespace sightline {

inline double to_milliseconds(int64_t nanoseconds) {
  return static_cast<double>(nanoseconds) / 1e6;
}

struct Interval {
  int64_t start = 0;
  int64_t end = 0;

  int64_t duration() const { return end - start; }
  bool operator==(const Interval&) const = default;
};

struct Frame {
  uint64_t number = 0;
  Interval cpu;
  // From its first GPU work to its last.
  std::optional<Interval> gpu;
  // Absent where they were not measured.
  std::optional<int64_t> cpu_busy;
  std::optional<int64_t> gpu_busy;
  std::optional<uint32_t> draws;
  std::optional<uint32_t> dispatches;
  // The delimiting thread's time in acquire and present, and asleep outside Vulkan. Neither is in `cpu_busy`.
  std::optional<int64_t> display_wait;
  std::optional<int64_t> sleep;
  // From its first submit to the start of that work on the GPU.
  std::optional<int64_t> gpu_latency;
  // From the end of the previous frame's GPU work to the end of its own.
  std::optional<int64_t> gpu_interval;
  // The display's refresh interval.
  std::optional<int64_t> refresh;
  // The share of the time that the process's busiest thread was awake, around this frame.
  std::optional<float> busiest_thread;
  uint32_t submits = 0;
  // Its present mode waits for the display, and the frames keep the display's pace.
  bool paced_by_display = false;
  // A frame capture slowed it, so it is never a hitch.
  bool disturbed = false;
  // The capture holds only a part of it.
  bool cut = false;
  // A row of a frame log, which begins with a whole frame rather than with the program's start-up.
  bool logged = false;
  // By how much the GPU work of the frames just before it exceeded their time.
  int64_t gpu_backlog = 0;

  bool is_startup() const { return number == 1 && !logged; }
  bool counts_in_statistics() const { return !is_startup() && !cut; }
};

}  // namespace sightline
