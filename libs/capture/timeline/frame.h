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
  uint32_t submits = 0;
  // The capture holds only a part of it.
  bool cut = false;
  // A row of a frame log, which begins with a whole frame rather than with the program's start-up.
  bool logged = false;

  bool is_startup() const { return number == 1 && !logged; }
  bool counts_in_statistics() const { return !is_startup() && !cut; }
};

}  // namespace sightline
