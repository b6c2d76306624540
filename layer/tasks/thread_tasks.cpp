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

bool ThreadTasks::push(const OpenTask& task, bool copies_name) {
  const uint32_t depth = depth_.load(std::memory_order_relaxed);
  if (depth == kDeepest) [[unlikely]] {
    ++too_deep_;
    return false;
  }
  OpenTask& pushed = stack_[depth] = task;
  if (copies_name) {
    char* copy = copied_names_.data() + copied_size_;
    pushed.name = {copy, task.name.copy(copy, copied_names_.size() - copied_size_)};
    copied_size_ += pushed.name.size();
  }
  depth_.store(depth + 1, std::memory_order_release);
  return true;
}

std::optional<OpenTask> ThreadTasks::pop(const TaskDomain& domain) {
  if (too_deep_ != 0) [[unlikely]] {
    --too_deep_;
    return std::nullopt;
  }
  const uint32_t depth = depth_.load(std::memory_order_relaxed);
  for (uint32_t place = depth; place-- != 0;) {
    if (stack_[place].domain != &domain) continue;
    const OpenTask task = stack_[place];
    for (uint32_t above = place + 1; above < depth; ++above) stack_[above - 1] = stack_[above];
    depth_.store(depth - 1, std::memory_order_relaxed);
    if (task.name.data() + task.name.size() == copied_names_.data() + copied_size_)
      copied_size_ -= task.name.size();
    return task;
  }
  return std::nullopt;
}

void ThreadTasks::write(NamedEvent event, uint32_t capture, InFlight in_flight) {
  if (!writer_) writer_.emplace();
  has_written_ = true;
  const bool is_own = event.event.thread == id_ && event.event.kind != task_event::kGivenThreadName;
  if (is_own && (capture != named_in_ || in_flight == InFlight::kYes)) [[unlikely]] {
    named_in_ = capture;
    system_name_ = os::thread_name();
    event.texts[2] = system_name_;
    if (!given_name_.empty()) writer_->add(given_name_event(event.event.end), capture, in_flight);
  }
  writer_->add(event, capture, in_flight);
}

NamedEvent ThreadTasks::given_name_event(uint64_t ticks) const {
  return {{ticks, ticks, 0, id_, 0, task_event::kGivenThreadName, EventClock::kCpuTicks},
          {{{}, {}, given_name_}}};
}

void ThreadTasks::let_go_if_idle() {
  if (!std::exchange(has_written_, false)) writer_.reset();
}

}  // namespace sightline::layer
