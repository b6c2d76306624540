#include "layer/tasks/thread_tasks.h"

#include <algorithm>

#include "base/os/clock.h"
#include "base/os/process.h"
#include "layer/recorder.h"

namespace sightline::layer {

ThreadTasks::ThreadTasks() : id_(this_thread_id()), system_name_(os::thread_name()) {}

// The holder keeps it for microseconds, unless it has lost its core, which spinning would not give back.
void ThreadTasks::wait_for_lock() {
  constexpr int kSpins = 2000;
  for (int tries = 0; is_locked_.load(std::memory_order_relaxed) || !try_lock(); ++tries) {
    if (tries > kSpins) os::sleep_ns(os::kMillisecond / 50);
  }
}

bool ThreadTasks::bring_to_top(const TaskDomain& domain) {
  if (too_deep_ != 0) {
    --too_deep_;
    return false;
  }
  const std::span<OpenTask> open = open_tasks();
  const auto found =
      std::find_if(open.rbegin(), open.rend(), [&](const OpenTask& task) { return task.domain == &domain; });
  if (found == open.rend()) return false;
  std::rotate(open.rbegin(), found, found + 1);
  return true;
}

void ThreadTasks::write_with_name(NamedEvent event, uint32_t capture, InFlight in_flight) {
  if (!writer_) writer_.emplace();
  if (event.event.thread == id_ && event.event.kind != task_event::kGivenThreadName) {
    named_in_ = capture;
    event.texts[2] = system_name_ = os::thread_name();
    if (!given_name_.empty()) writer_->add(given_name_event(event.event.end), capture, in_flight);
  }
  writer_->add(event, capture, in_flight);
}

NamedEvent ThreadTasks::given_name_event(uint64_t ticks) const {
  return {{ticks, ticks, 0, id_, 0, task_event::kGivenThreadName, EventClock::kCpuTicks},
          {{{}, {}, given_name_}}};
}

void ThreadTasks::let_go_if_idle() {
  writer_.reset();
  if (!std::exchange(has_written_, false)) block_.seal();
}

}  // namespace sightline::layer
