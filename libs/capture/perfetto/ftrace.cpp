#include "capture/perfetto/ftrace.h"

#include <algorithm>
#include <vector>

#include "base/text.h"
#include "capture/perfetto/atrace.h"
#include "capture/perfetto/fields.h"
#include "capture/perfetto/skipped_names.h"
#include "capture/perfetto/wire.h"

namespace sightline::perfetto {

std::optional<int64_t> Ftrace::convert(const Bundle& bundle, uint64_t timestamp) {
  std::optional<int64_t> time = add_times(static_cast<int64_t>(timestamp), bundle.offset);
  if (time) time = context_.clocks.convert(bundle.clock, *time);
  if (time) {
    latest_ = std::max(latest_, *time);
  } else {
    context_.builder.add_skipped(kEventsWithoutTime);
  }
  return time;
}

void Ftrace::add_switch(uint32_t cpu, int64_t time, std::string_view message) {
  Switch change{time};
  std::string_view previous_comm;
  for (Field field(message); field.next();) {
    const uint32_t number = field.number();
    if (number == sched_switch::kPrevComm) previous_comm = field.bytes();
    if (number == sched_switch::kPrevPid) change.previous_tid = field.uint32();
    if (number == sched_switch::kPrevState) change.previous_state = field.uint32();
    if (number == sched_switch::kNextComm) change.next_comm = field.bytes();
    if (number == sched_switch::kNextPid) change.next_tid = field.uint32();
    if (number == sched_switch::kNextPriority) change.next_priority = static_cast<int32_t>(field.uint32());
  }
  if (change.previous_tid.value_or(0) != 0)
    context_.roster.add_comm(*change.previous_tid, previous_comm, time);
  scheduling_.add_switch(cpu, change);
}

void Ftrace::add_compact_switches(const Bundle& bundle, std::string_view compact) {
  std::vector<uint64_t> deltas;
  std::vector<uint64_t> states;
  std::vector<uint64_t> tids;
  std::vector<uint64_t> priorities;
  std::vector<uint64_t> comm_indexes;
  std::vector<uint64_t> wakings;
  std::vector<std::string_view> comms;
  for (Field field(compact); field.next();) {
    const uint32_t number = field.number();
    if (number == compact_sched::kTimestamps) field.append_varints(deltas);
    if (number == compact_sched::kPreviousStates) field.append_varints(states);
    if (number == compact_sched::kNextPids) field.append_varints(tids);
    if (number == compact_sched::kNextPriorities) field.append_varints(priorities);
    if (number == compact_sched::kNextCommIndexes) field.append_varints(comm_indexes);
    if (number == compact_sched::kWakingTimestamps) field.append_varints(wakings);
    if (number == compact_sched::kInternTable) comms.push_back(field.bytes());
  }
  context_.builder.add_skipped(skipped_kernel_events(ftrace_event::kSchedWaking), wakings.size());
  const size_t whole = std::min(deltas.size(), tids.size());
  context_.builder.add_skipped("switches between threads that lack a time or a thread",
                               std::max(deltas.size(), tids.size()) - whole);
  uint64_t timestamp = 0;
  for (size_t i = 0; i < whole; ++i) {
    timestamp += deltas[i];
    const auto time = convert(bundle, timestamp);
    if (!time) continue;
    Switch change{.time = *time, .next_tid = static_cast<uint32_t>(tids[i])};
    if (i < comm_indexes.size() && comm_indexes[i] < comms.size()) change.next_comm = comms[comm_indexes[i]];
    if (i < priorities.size()) change.next_priority = static_cast<int32_t>(priorities[i]);
    if (i < states.size()) change.previous_state = static_cast<uint32_t>(states[i]);
    scheduling_.add_switch(bundle.cpu, change);
  }
}

void Ftrace::add_new_task(uint32_t parent, int64_t time, std::string_view message) {
  constexpr uint64_t kCloneThread = 0x10000;
  Roster& roster = context_.roster;
  const uint32_t tid = uint32_in(message, ftrace_event::kTaskPid);
  const bool is_thread = (uint_in(message, ftrace_event::kNewtaskCloneFlags) & kCloneThread) != 0;
  roster.suggest_process_of(tid, is_thread ? roster.pid_of(parent) : tid);
  roster.add_comm(tid, bytes_in(message, ftrace_event::kNewtaskComm), time);
}

void Ftrace::add_event(const Bundle& bundle, std::string_view event) {
  std::optional<uint64_t> timestamp;
  uint32_t tid = 0;
  uint32_t kind = 0;
  std::string_view body;
  for (Field field(event); field.next();) {
    if (field.number() == ftrace_event::kTimestamp) timestamp = field.uint();
    if (field.number() == ftrace_event::kPid) tid = field.uint32();
    if (!field.has_bytes()) continue;
    kind = field.number();
    body = field.bytes();
  }
  if (!timestamp) return context_.builder.add_skipped(kEventsWithoutTime);
  const auto time = convert(bundle, *timestamp);
  if (!time) return;
  const auto hertz = [&](uint32_t kilohertz) { return 1e3 * uint32_in(body, kilohertz); };
  switch (kind) {
    case ftrace_event::kPrint:
      return add_atrace_line(bytes_in(body, ftrace_event::kPrintText), tid, *time, context_);
    case ftrace_event::kSchedSwitch:
      return add_switch(bundle.cpu, *time, body);
    case ftrace_event::kCpuFrequency:
      return context_.counters.add_cpu_frequency(uint32_in(body, ftrace_event::kCpuId), *time,
                                                 hertz(ftrace_event::kCpuKilohertz));
    case ftrace_event::kGpuFrequency:
      return context_.counters.add_gpu_frequency(uint32_in(body, ftrace_event::kGpuId), *time,
                                                 hertz(ftrace_event::kGpuKilohertz));
    case ftrace_event::kGpuMemTotal:
      return context_.counters.add_gpu_memory(body, *time);
    case ftrace_event::kTaskNewtask:
      return add_new_task(tid, *time, body);
    case ftrace_event::kTaskRename: {
      // Newer kernels leave the pid out of the event itself.
      const uint32_t renamed = uint32_in(body, ftrace_event::kTaskPid);
      return context_.roster.add_comm(renamed != 0 ? renamed : tid,
                                      bytes_in(body, ftrace_event::kRenameNewComm), *time);
    }
    default:
      return context_.builder.add_skipped(skipped_kernel_events(kind));
  }
}

void Ftrace::add_bundle(std::string_view message) {
  Bundle bundle;
  uint64_t clock = 0;
  bool follows_loss = false;
  uint64_t offset = 0;
  for (Field field(message); field.next();) {
    if (field.number() == ftrace_bundle::kCpu) bundle.cpu = field.uint32();
    if (field.number() == ftrace_bundle::kClock) clock = field.uint();
    if (field.number() == ftrace_bundle::kLostEvents) follows_loss = field.uint() != 0;
    if (field.number() == ftrace_bundle::kBootTimestamp) offset += field.uint();
    if (field.number() == ftrace_bundle::kFtraceTimestamp) offset -= field.uint();
  }
  // Where the kernel lacks the boot clock, the bundle has one moment on both clocks.
  if (clock != 0) bundle.offset = static_cast<int64_t>(offset);
  if (clock == ftrace_bundle::kClockMonotonicRaw && offset == 0) bundle.clock = builtin_clock::kMonotonicRaw;
  if (follows_loss) {
    ++losses_;
    scheduling_.add_loss(bundle.cpu);
  }
  for (Field field(message); field.next();) {
    if (field.number() == ftrace_bundle::kEvent) add_event(bundle, field.bytes());
    if (field.number() == ftrace_bundle::kCompactSched) add_compact_switches(bundle, field.bytes());
  }
}

bool Ftrace::finish(Progress& progress) {
  if (losses_ != 0) {
    context_.builder.add_warning(
        concat("The kernel dropped events in ", count_of(losses_, "place"),
               ", where slices may be missing or too long; record with a larger ftrace buffer."));
  }
  return scheduling_.finish(latest_, progress);
}

}  // namespace sightline::perfetto
