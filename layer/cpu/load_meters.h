// Turn running totals into loads. Each user has meters of its own, and so its own intervals.
#pragma once

#include <optional>
#include <vector>

#include "layer/cpu/cpu_output.h"
#include "layer/cpu/os/scheduler.h"
#include "layer/cpu/thread_roster.h"

namespace sightline::layer {

class ThreadLoadMeter {
 public:
  // Writes the loads since the previous call. Returns the share of that time for which the program's busiest
  // thread was awake.
  std::optional<double> measure(const ThreadRoster& roster, int64_t now, CpuOutput& output);
  // 0 before the first call.
  int64_t measured_ns() const { return measured_ns_; }

 private:
  std::map<uint32_t, ThreadTotals> totals_;
  int64_t measured_ns_ = 0;
};

class CoreLoadMeter {
 public:
  // The same, and returns the mean share of all cores.
  std::optional<double> measure(std::vector<os::CoreTimes> cores, int64_t now, CpuOutput& output);
  int64_t measured_ns() const { return measured_ns_; }

 private:
  std::vector<os::CoreTimes> cores_;
  int64_t measured_ns_ = 0;
};

}  // namespace sightline::layer
