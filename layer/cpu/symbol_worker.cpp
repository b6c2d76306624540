#include "layer/cpu/symbol_worker.h"

#include <chrono>
#include <utility>

#include "base/os/process.h"
#include "layer/failure.h"

namespace sightline::layer {
namespace {

constexpr size_t kMostWaitingSymbolBytes = 2 << 20;
constexpr std::chrono::seconds kLongestSymbolWait{5};

}  // namespace

SymbolWorker::SymbolWorker(size_t most_symbols) : symbolizer_(most_symbols) {
  if (auto thread = os::start_background_thread("sightline-names", [this] { run(); }))
    thread_ = std::move(*thread);
}

SymbolWorker::~SymbolWorker() {
  if (const std::lock_guard lock(mutex_); thread_.joinable()) is_ending_ = true;
  changed_.notify_all();
  if (thread_.joinable()) thread_.join();
}

void SymbolWorker::add(std::vector<SymbolTask> tasks) {
  if (tasks.empty()) return;
  const std::lock_guard lock(mutex_);
  for (SymbolTask& task : tasks) {
    const auto* addresses = std::get_if<std::vector<uint64_t>>(&task.subject);
    if (addresses != nullptr) ++unnamed_samples_;
    // Mappings have room of their own: without one, later samples would get the wrong names.
    if (waiting_bytes_ > (addresses != nullptr ? 1 : 2) * kMostWaitingSymbolBytes) continue;
    waiting_bytes_ +=
        sizeof task + (addresses != nullptr ? addresses->size() * sizeof(uint64_t)
                                            : std::get<os::CodeMapping>(task.subject).path.size());
    waiting_.push_back(std::move(task));
  }
  changed_.notify_all();
}

std::vector<NamedSample> SymbolWorker::take() {
  const std::lock_guard lock(mutex_);
  return std::exchange(named_, {});
}

void SymbolWorker::wait() {
  std::unique_lock lock(mutex_);
  if (thread_.joinable())
    changed_.wait_for(lock, kLongestSymbolWait, [this] { return waiting_.empty() && !is_busy_; });
}

uint64_t SymbolWorker::unnamed_samples() {
  const std::lock_guard lock(mutex_);
  return unnamed_samples_;
}

void SymbolWorker::run() {
  std::unique_lock lock(mutex_);
  while (!is_ending_) {
    std::vector<SymbolTask> tasks = std::exchange(waiting_, {});
    waiting_bytes_ = 0;
    is_busy_ = true;
    for (auto task = tasks.begin(); task != tasks.end() && !is_ending_; ++task) {
      lock.unlock();
      guarded([&] { work_on(*task); });
      lock.lock();
    }
    is_busy_ = false;
    changed_.notify_all();
    changed_.wait(lock, [this] { return is_ending_ || !waiting_.empty(); });
  }
}

void SymbolWorker::work_on(SymbolTask& task) {
  if (auto* mapping = std::get_if<os::CodeMapping>(&task.subject))
    return symbolizer_.add_code(std::move(*mapping));
  NamedStack stack = symbolizer_.name_stack(std::get<std::vector<uint64_t>>(task.subject));
  const std::lock_guard lock(mutex_);
  named_.push_back({task.time, task.thread, std::move(task.thread_name), std::move(stack)});
  --unnamed_samples_;
}

}  // namespace sightline::layer
