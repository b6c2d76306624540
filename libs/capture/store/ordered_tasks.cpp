#include "capture/store/ordered_tasks.h"

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>

#include "base/os/process.h"

namespace sightline {
namespace {

class TaskWindow {
 public:
  TaskWindow(size_t count, size_t window, const std::function<void(size_t)>& prepare)
      : count_(count), prepare_(prepare), prepared_(window) {}
  TaskWindow(const TaskWindow&) = delete;
  TaskWindow& operator=(const TaskWindow&) = delete;

  ~TaskWindow() {
    {
      const std::lock_guard lock(mutex_);
      count_ = next_;
    }
    slot_freed_.notify_all();
    for (std::thread& worker : workers_) worker.join();
  }

  // If the system has no threads to give, the consumer does all the work.
  void start_workers(size_t count) {
    workers_.reserve(count);
    for (size_t i = 0; i < count; ++i) {
      if (auto worker = os::start_background_thread("load", [this] { work(); }))
        workers_.push_back(std::move(*worker));
    }
  }

  // Frees the slots of all earlier tasks, and prepares later ones rather than sit idle.
  void wait_for(size_t task) {
    std::unique_lock lock(mutex_);
    consumed_ = task;
    slot_freed_.notify_one();
    while (!prepared_[task % prepared_.size()]) {
      if (!prepare_next(lock)) task_prepared_.wait(lock);
    }
    prepared_[task % prepared_.size()] = false;
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  void work() {
    std::unique_lock lock(mutex_);
    while (next_ < count_) {
      if (!prepare_next(lock)) slot_freed_.wait(lock);
    }
  }

  bool prepare_next(std::unique_lock<std::mutex>& lock) {
    if (next_ == count_ || next_ == consumed_ + prepared_.size()) return false;
    const size_t task = next_++;
    std::exception_ptr failure;
    lock.unlock();
    try {
      prepare_(task);
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    if (failure) failure_ = failure;
    prepared_[task % prepared_.size()] = true;
    task_prepared_.notify_one();
    return true;
  }

  size_t count_;
  const std::function<void(size_t)>& prepare_;
  std::vector<std::thread> workers_;
  std::mutex mutex_;
  std::condition_variable slot_freed_;
  std::condition_variable task_prepared_;
  // By slot.
  std::vector<bool> prepared_;
  size_t next_ = 0;
  size_t consumed_ = 0;
  std::exception_ptr failure_;
};

}  // namespace

size_t threads_for_slices(uint64_t slices) {
  constexpr uint64_t kSlicesWorthAThread = 50'000;
  // With more, the one thread that takes the results cannot keep up.
  constexpr uint64_t kMostThreads = 6;
  if (slices < kSlicesWorthAThread) return 1;
  return std::clamp<uint64_t>(std::thread::hardware_concurrency(), 1, kMostThreads);
}

bool detail::run_ordered_tasks(size_t count, size_t threads, size_t window,
                               const std::function<void(size_t)>& prepare,
                               const std::function<bool(size_t)>& consume) {
  if (count == 0) return true;
  TaskWindow tasks(count, window, prepare);
  tasks.start_workers(std::min(threads, count) - 1);
  for (size_t task = 0; task < count; ++task) {
    tasks.wait_for(task);
    if (!consume(task)) return false;
  }
  return true;
}

}  // namespace sightline
