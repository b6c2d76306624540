// Takes the program's tasks, markers and counters, for both ITT and sightline.h.
//
// The first of them makes the collector hold the runtime until the process exits, as an instance would. So
// there are captures without Vulkan, and the pool and the flight recorder stay under the program's threads. A
// forked child starts afresh.
//
// Locks are taken in this order: the list of threads, a thread's, the overlapped tasks'.
#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <mutex>
#include <vector>

#include "layer/tasks/overlapped_tasks.h"
#include "layer/tasks/thread_tasks.h"

namespace sightline::layer {

class Runtime;

struct CaptureWish {
  enum class Answer : uint8_t { kNone, kYes, kNo };
  // Otherwise `kind` is a wire::CaptureKind.
  static constexpr int kStop = 0;

  int kind = kStop;
  double seconds = 0;
  std::atomic<Answer> answer{Answer::kNone};
};

// What the program's threads share with the service thread.
struct TaskCollector {
  // Null until the process has named a thread or recorded something.
  static TaskCollector* current();

  // The capture that takes a task which ends now, or 0. One that has stopped recording still takes those that
  // were open, until the service thread has written the rest down as such.
  uint32_t capture_for_open_tasks() const;
  // Each with its lock held. False if one kept it, as when a signal's handler has interrupted it for good.
  bool for_each_thread(const std::function<void(ThreadTasks&)>& visit);

  // Null until it is held.
  std::atomic<Runtime*> runtime{nullptr};
  // From this many ticks on, a task goes to the flight recorder too.
  std::atomic<uint64_t> long_task{UINT64_MAX};
  std::atomic<uint32_t> completed_capture{0};
  std::atomic<uint64_t> last_serial{0};
  OverlappedTasks overlapped;

  std::timed_mutex threads_mutex;
  std::vector<ThreadTasks*> threads;

  std::mutex wishes_mutex;
  std::deque<std::shared_ptr<CaptureWish>> wishes;
};

namespace tasks {

// A time on CLOCK_MONOTONIC that the program gives.
using GivenTime = int64_t;
constexpr GivenTime kNow = INT64_MIN;

// The name must last for good, except in the domain of sightline.h.
void begin(const TaskDomain& domain, std::string_view name, GivenTime time = kNow) noexcept;
void end(const TaskDomain& domain, GivenTime time = kNow) noexcept;
// Does nothing if one with that key is open.
void begin_overlapped(const OverlapKey& key, std::string_view name, GivenTime time = kNow) noexcept;
void end_overlapped(const OverlapKey& key, GivenTime time = kNow) noexcept;
// For one that turns out to have no end: it becomes a marker.
void end_as_marker(const OverlapKey& key) noexcept;
void add_marker(const TaskDomain& domain, std::string_view name, GivenTime time = kNow) noexcept;

enum class CounterChange : bool { kSet, kAdd };
void change_counter(TaskCounter& counter, CounterChange change, double amount,
                    GivenTime time = kNow) noexcept;
NamedEvent counter_event(const TaskCounter& counter, double value, uint64_t ticks, uint32_t thread = 0);

void name_this_thread(std::string_view name) noexcept;
void ignore_this_thread() noexcept;

enum class IttState : uint8_t { kCollecting, kPaused, kDetached };
// Nothing follows kDetached.
void set_itt_state(IttState state) noexcept;
bool is_muted(const TaskDomain& domain);

// Starts the launch's capture, if nothing else has.
bool is_capturing() noexcept;
// Hands it to the service thread. Null if there is none to answer.
std::shared_ptr<CaptureWish> wish(int kind, double seconds) noexcept;

// While one exists, the thread's calls above do nothing. An instrumented allocator would otherwise re-enter.
class OwnWork {
 public:
  OwnWork();
  OwnWork(const OwnWork&) = delete;
  ~OwnWork();

 private:
  bool was_inside_;
};

}  // namespace tasks
}  // namespace sightline::layer
