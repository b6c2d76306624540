// The part of the interpreter that puts platform events and blobs on the one clock, and hands them on.
#include "capture/events/cpu/cpu_events.h"
#include "capture/events/display/display_events.h"
#include "capture/events/gpu_state/gpu_state_events.h"
#include "capture/events/pipelines/pipeline_events.h"
#include "capture/events/tasks/task_events.h"
#include "capture/timeline/interpreter.h"

namespace sightline {
namespace {

// By EventFamily.
constexpr std::unique_ptr<EventReader> (*kReaderMakers[kEventFamilies])(EventContext&) = {
    make_cpu_reader, make_task_reader, make_gpu_state_reader, make_pipeline_reader, make_display_reader};

}  // namespace

std::optional<int64_t> Interpreter::convert(EventClock clock, uint32_t queue_id, uint64_t ticks) {
  if (clock == EventClock::kMonotonic) return clamp_time(static_cast<int64_t>(ticks));
  if (clock == EventClock::kCpuTicks) return cpu_clock_.convert(ticks);
  const auto found = queues_.find(queue_id);
  if (found == queues_.end() || found->second.clock.empty()) return std::nullopt;
  return found->second.clock.convert(ticks);
}

void Interpreter::add_events(std::span<const NamedEvent> events) {
  for (const NamedEvent& named : events) {
    const PlatformEvent& event = named.event;
    const size_t family = event.kind / 16;
    if (family < kEventFamilies && !readers_[family]) readers_[family] = kReaderMakers[family](*this);
    if (family >= kEventFamilies || !readers_[family] || event.clock > EventClock::kGpuTicks) {
      ++unknown_events_;
      continue;
    }
    const std::optional<int64_t> start = convert(event.clock, event.subject, event.begin);
    const std::optional<int64_t> end = convert(event.clock, event.subject, event.end);
    if (!start || !end) {
      sink_.add_lost_events(1);
    } else if (!readers_[family]->add(named, {*start, std::max(*start, *end)})) {
      ++unknown_events_;
    }
  }
}

void Interpreter::add_blob(const Blob& blob) {
  const EventClock clock = blob.queue != 0 ? EventClock::kGpuTicks : EventClock::kCpuTicks;
  const int64_t time = convert(clock, blob.queue, blob.ticks).value_or(start_.monotonic_ns);
  sink_.add_blob(
      {blob.kind, process(), blob.queue, time, std::string(blob.description), std::string(blob.data)});
}

}  // namespace sightline
