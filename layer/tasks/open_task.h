#pragma once

#include "capture/events/tasks/task_events.h"
#include "layer/tasks/names.h"

namespace sightline::layer {

struct OpenTask {
  const TaskDomain* domain;
  std::string_view name;
  // 0 if nothing was being timed.
  uint64_t begin;
  // 0 until the service thread has written it down as open.
  uint64_t serial;
  uint32_t thread;
  // Of a frame.
  uint32_t number;
  // A capture that had stopped recording when the task began, or 0.
  uint32_t too_late_for;
  uint8_t kind;
  // It only waits for its end.
  bool is_muted;

  [[gnu::always_inline]] NamedEvent as_event(uint64_t end, uint64_t flags = 0) const {
    const uint64_t value =
        serial << task_event::kSerialShift | flags | (begin == 0 ? task_event::kBeginUnknown : 0);
    return {{begin == 0 ? end : begin, end, value, thread, number, kind, EventClock::kCpuTicks},
            {name, domain->text}};
  }
};

}  // namespace sightline::layer
