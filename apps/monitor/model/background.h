#pragma once

#include <future>
#include <optional>

namespace sightline::monitor {

// One job at a time on a thread of its own, for work that can wait on a disk. Destruction waits for it.
template <class T>
class Background {
 public:
  bool is_busy() const { return future_.valid(); }

  // Not while busy.
  template <class Job>
  void start(Job job) {
    future_ = std::async(std::launch::async, std::move(job));
  }

  void wait() const {
    if (is_busy()) future_.wait();
  }

  // The result, once, after the job has finished.
  std::optional<T> take() {
    if (!is_busy() || future_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return {};
    return future_.get();
  }

 private:
  std::future<T> future_;
};

}  // namespace sightline::monitor
