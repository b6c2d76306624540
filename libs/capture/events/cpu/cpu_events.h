// Scheduling, load and call stacks. All are on CLOCK_MONOTONIC; `thread` is a thread's id and the first text
// its name.
#pragma once

#include "capture/timeline/event_reader.h"

namespace sightline {
namespace cpu_event {

// The thread ran on core `subject`. `value` is 1 for one of Sightline's own threads.
constexpr uint8_t kRan = event_kind(EventFamily::kCpu, 0);
// It was preempted, and waited for a core.
constexpr uint8_t kPreempted = event_kind(EventFamily::kCpu, 1);
// The kernel dropped `value` of its records; 0 if the count is unknown.
constexpr uint8_t kNotRecorded = event_kind(EventFamily::kCpu, 2);
// Successive samples had the function in the second text, of the module in the third, on their stack. Each
// stands for `subject` nanoseconds. Callers come before what they called.
constexpr uint8_t kStackFrame = event_kind(EventFamily::kCpu, 3);
// It ran for `value` nanoseconds, and ended waits for a core of `subject` microseconds, which may have begun
// earlier. There is none for an interval in which it did not run.
constexpr uint8_t kThreadLoad = event_kind(EventFamily::kCpu, 4);
// In place of those microseconds, from a kernel that does not count them.
constexpr uint32_t kUnknownWait = UINT32_MAX;
// Core `subject` was busy, with any process, for `value` thousandths of the interval.
constexpr uint8_t kCoreLoad = event_kind(EventFamily::kCpu, 5);

}  // namespace cpu_event

std::unique_ptr<EventReader> make_cpu_reader(EventContext& context);

}  // namespace sightline
