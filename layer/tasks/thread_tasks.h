// One thread's open tasks, and its way into the capture.
//
// Only its own thread pushes, which takes no lock. All else needs the lock, which the service thread takes a
// few times a second to look at the open tasks.
#pragma once

#include <array>
#include <atomic>
#include <optional>
#include <span>
#include <string>

#include "layer/event_writer.h"
#include "layer/tasks/open_task.h"
#include "layer/tasks/task_block.h"

namespace sightline::layer {

class ThreadTasks {
 public:
  // On its thread.
  ThreadTasks();

  // One atomic instruction instead of a mutex's two.
  void lock() {
    if (is_locked_.exchange(true, std::memory_order_acquire)) [[unlikely]]
      wait_for_lock();
  }
  bool try_lock() { return !is_locked_.exchange(true, std::memory_order_acquire); }
  void unlock() { is_locked_.store(false, std::memory_order_release); }

  uint32_t id() const { return id_; }
  // ITT's thread_ignore.
  void ignore() { is_ignored_ = true; }
  bool is_ignored() const { return is_ignored_; }

  // Tasks are made and used in place, because copying what has just been written stalls the processor.
  // False if it is too deep.
  template <class Make>
  bool push(Make make) {
    const uint32_t depth = depth_.load(std::memory_order_relaxed);
    if (depth == kDeepest) [[unlikely]] {
      ++too_deep_;
      return false;
    }
    new (&stack_[depth]) OpenTask(make());
    depth_.store(depth + 1, std::memory_order_release);
    return true;
  }
  // A copy that lasts until the task with that name is popped. Only the tasks of one domain may have one.
  std::string_view keep(std::string_view name) {
    char* copy = copied_names_.data() + copied_size_;
    const size_t size = name.copy(copy, copied_names_.size() - copied_size_);
    copied_size_ += size;
    return {copy, size};
  }
  // The domain's innermost task, which lasts until the next push. Null if it has none.
  const OpenTask* pop(const TaskDomain& domain) {
    const uint32_t depth = depth_.load(std::memory_order_relaxed);
    if (too_deep_ != 0 || depth == 0 || stack_[depth - 1].domain != &domain) [[unlikely]] {
      if (!bring_to_top(domain)) return nullptr;
    }
    const OpenTask& task = stack_[depth - 1];
    depth_.store(depth - 1, std::memory_order_relaxed);
    if (task.name.data() + task.name.size() == copied_names_.data() + copied_size_)
      copied_size_ -= task.name.size();
    return &task;
  }
  std::span<OpenTask> open_tasks() { return std::span(stack_).first(depth_.load(std::memory_order_acquire)); }

  // On its thread.
  [[gnu::always_inline]] void write(const NamedEvent& event, uint32_t capture, InFlight in_flight) {
    if (capture != named_in_ || capture == 0 || in_flight == InFlight::kYes) [[unlikely]]
      return write_with_name(event, capture, in_flight);
    has_written_ = true;
    block_.add(event.event, event.texts[0], event.texts[1]);
  }
  // For an event whose readers may lack the thread's name.
  void write_with_name(NamedEvent event, uint32_t capture, InFlight in_flight);
  const std::string& system_name() const { return system_name_; }
  // Empty if the program gave it none.
  const std::string& given_name() const { return given_name_; }
  void set_given_name(std::string_view name) { given_name_ = name; }
  NamedEvent given_name_event(uint64_t ticks) const;
  // Gives the thread's blocks back to the pool, unless it has written since the previous call. Otherwise a
  // few hundred idle threads would hold them all.
  void let_go_if_idle();

 private:
  static constexpr uint32_t kDeepest = 256;

  void wait_for_lock();
  bool bring_to_top(const TaskDomain& domain);

  std::atomic<bool> is_locked_{false};
  bool is_ignored_ = false;
  bool has_written_ = false;
  uint32_t id_;
  std::atomic<uint32_t> depth_{0};
  // Open tasks that did not fit.
  uint32_t too_deep_ = 0;
  // The capture that has its name.
  uint32_t named_in_ = 0;
  size_t copied_size_ = 0;
  TaskBlock block_;
  // For the few that go to the flight recorder or carry a name.
  std::optional<EventWriter> writer_;
  std::string system_name_;
  std::string given_name_;
  std::array<OpenTask, kDeepest> stack_;
  std::array<char, 16384> copied_names_;
};

}  // namespace sightline::layer
