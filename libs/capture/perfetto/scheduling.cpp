#include "capture/perfetto/scheduling.h"

#include <span>
#include <utility>

#include "base/text.h"
#include "capture/store/cancellable_sort.h"

namespace sightline::perfetto {
namespace {

// The higher bits mean different things from kernel to kernel, and only the low ones are told apart.
std::string_view describe_task_state(uint32_t state) {
  if ((state & 0x2) != 0) return "uninterruptible sleep";
  if ((state & 0x1) != 0) return "sleeping";
  if ((state & 0xC) != 0) return "stopped";
  if ((state & 0x30) != 0) return "exited";
  return (state & 0xC0) != 0 ? "not runnable" : "runnable";
}

}  // namespace

void Scheduling::add_switch(uint32_t cpu, Switch change) {
  Core& core = cores_[cpu];
  change.follows_loss = std::exchange(core.has_just_lost, false);
  core.switches.push_back(change);
  ++switch_count_;
  if (change.next_tid != 0) context_.roster.add_comm(change.next_tid, change.next_comm, change.time);
}

void Scheduling::add_run(TrackId track, const Switch& start, const Switch* stop, int64_t end) {
  const Roster& roster = context_.roster;
  const Thread thread{roster.pid_of(start.next_tid), start.next_tid};
  ArgumentList& arguments = context_.arguments;
  arguments.clear();
  arguments.add("tid", int64_t{thread.tid});
  if (thread.pid != 0) arguments.add("pid", int64_t{thread.pid});
  if (const std::string_view name = roster.process_name(thread.pid); !name.empty())
    arguments.add("process", name);
  arguments.add("priority", int64_t{start.next_priority});
  if (stop == nullptr) {
    arguments.add("unfinished", true);
  } else if (stop->follows_loss || stop->previous_tid.value_or(thread.tid) != thread.tid) {
    arguments.add("end_uncertain", true);
  } else {
    arguments.add("end_state", describe_task_state(stop->previous_state));
  }
  const std::string_view name =
      start.next_comm.empty() ? arguments.keep(roster.thread_title(thread)) : start.next_comm;
  context_.builder.add_slice(track, {name, "sched"},
                             {{start.time, stop != nullptr ? stop->time : end}, arguments.all()});
}

bool Scheduling::finish(int64_t end, Progress& progress) {
  uint64_t done = 0;
  for (auto& [cpu, core] : cores_) {
    std::vector<Switch> switches = std::move(core.switches);
    const auto earlier = [](const Switch& a, const Switch& b) { return a.time < b.time; };
    if (!cancellable_sort(std::span(switches), progress, earlier)) return false;
    if (switches.empty()) continue;
    const TrackId track = context_.builder.add_track({.process = context_.builder.system(),
                                                      .kind = TrackKind::kCpuCore,
                                                      .group_rank = rank::kCpuCores,
                                                      .group = "CPU cores",
                                                      .name = concat("CPU ", cpu),
                                                      .order = cpu});
    for (size_t i = 0; i < switches.size(); ++i) {
      if (!progress.report(done++, switch_count_)) return false;
      // Thread 0 is the idle task.
      if (switches[i].next_tid != 0)
        add_run(track, switches[i], i + 1 < switches.size() ? &switches[i + 1] : nullptr, end);
    }
  }
  return true;
}

}  // namespace sightline::perfetto
