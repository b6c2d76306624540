#include "layer/cpu/load_meters.h"

#include <algorithm>
#include <utility>

#include "base/os/clock.h"

namespace sightline::layer {

std::optional<double> ThreadLoadMeter::measure(const ThreadRoster& roster, int64_t now, CpuOutput& output) {
  const Interval time{std::exchange(measured_ns_, now), now};
  std::erase_if(totals_, [&](const auto& known) { return !roster.threads().contains(known.first); });
  std::optional<double> busiest;
  for (const auto& [id, thread] : roster.threads()) {
    // One that is new has done all its work in this interval.
    const ThreadTotals before = std::exchange(totals_[id], thread.totals);
    if (time.start == 0 || time.duration() <= 0 || thread.role == ThreadRole::kProfiler) continue;
    const int64_t counted = std::max<int64_t>(0, thread.totals.running_ns - before.running_ns);
    const int64_t running = std::min(counted, time.duration());
    // Totals are read after `now`, much later if we were preempted. The excess belongs to the next interval.
    totals_[id].running_ns -= std::min(counted - running, os::kSecond / 4);
    const int64_t waiting = std::max<int64_t>(0, thread.totals.waiting_ns - before.waiting_ns);
    if (thread.role == ThreadRole::kProgram) {
      const double awake = static_cast<double>(running + waiting) / static_cast<double>(time.duration());
      busiest = std::clamp(awake, busiest.value_or(0), 1.0);
    }
    if (running == 0) continue;
    const auto microseconds =
        static_cast<uint32_t>(std::min<int64_t>(waiting / 1000, cpu_event::kUnknownWait - 1));
    output.add(cpu_event::kThreadLoad, time, id,
               roster.knows_waits() ? microseconds : cpu_event::kUnknownWait, static_cast<uint64_t>(running),
               {thread.name});
  }
  return busiest;
}

std::optional<double> CoreLoadMeter::measure(std::vector<os::CoreTimes> cores, int64_t now,
                                             CpuOutput& output) {
  const Interval time{std::exchange(measured_ns_, now), now};
  double sum = 0;
  size_t count = 0;
  for (const os::CoreTimes& core : cores) {
    const auto before = std::partition_point(
        cores_.begin(), cores_.end(), [&](const os::CoreTimes& other) { return other.core < core.core; });
    if (before == cores_.end() || before->core != core.core) continue;
    // The kernel's totals can step back a little.
    const uint64_t busy = core.busy - std::min(core.busy, before->busy);
    const uint64_t all = busy + core.idle - std::min(core.idle, before->idle);
    if (all == 0) continue;
    output.add(cpu_event::kCoreLoad, time, 0, core.core, 1000 * busy / all, {});
    sum += static_cast<double>(busy) / static_cast<double>(all);
    ++count;
  }
  cores_ = std::move(cores);
  return count != 0 ? std::optional(sum / static_cast<double>(count)) : std::nullopt;
}

}  // namespace sightline::layer
