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

  // With `copies_name` the task keeps a copy of its name. Only the tasks of one domain may ask for that.
  // False if it is too deep.
  bool push(const OpenTask& task, bool copies_name);
  // The domain's innermost task. Its name lasts until the next push.
  std::optional<OpenTask> pop(const TaskDomain& domain);
  std::span<OpenTask> open_tasks() { return std::span(stack_).first(depth_.load(std::memory_order_acquire)); }

  // On its thread. Adds the thread's name where the event's readers may lack it.
  void write(NamedEvent event, uint32_t capture, InFlight in_flight);
  const std::string& system_name() const { return system_name_; }
  // Empty if the program gave it none.
  const std::string& given_name() const { return given_name_; }
  void set_given_name(std::string_view name) { given_name_ = name; }
  NamedEvent given_name_event(uint64_t ticks) const;
  // Gives the thread's block back to the pool, unless it has written since the previous call. Otherwise a few
  // hundred idle threads would hold them all.
  void let_go_if_idle();

 private:
  static constexpr uint32_t kDeepest = 256;

  void wait_for_lock();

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
  std::optional<EventWriter> writer_;
  std::string system_name_;
  std::string given_name_;
  std::array<OpenTask, kDeepest> stack_;
  std::array<char, 16384> copied_names_;
};

}  // namespace sightline::layer
