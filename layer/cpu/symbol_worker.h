// Names sampled stacks on a thread of its own, since reading a large program's symbols takes longer than the
// service thread may pause.
#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>
#include <variant>

#include "layer/cpu/symbolizer.h"

namespace sightline::layer {

// A sample, or the code that later ones may lie in.
struct SymbolTask {
  int64_t time = 0;
  uint32_t thread = 0;
  std::string thread_name;
  std::variant<std::vector<uint64_t>, os::CodeMapping> subject;
};

struct NamedSample {
  int64_t time = 0;
  uint32_t thread = 0;
  std::string thread_name;
  NamedStack stack;
};

class SymbolWorker {
 public:
  explicit SymbolWorker(size_t most_symbols);
  SymbolWorker(const SymbolWorker&) = delete;
  ~SymbolWorker();

  // In the order of their times.
  void add(std::vector<SymbolTask> tasks);
  std::vector<NamedSample> take();
  // Until all is named, or for a few seconds.
  void wait();
  // Those that found the queue full, or are still in it.
  uint64_t unnamed_samples();

 private:
  void run();
  void work_on(SymbolTask& task);

  Symbolizer symbolizer_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<SymbolTask> waiting_;
  size_t waiting_bytes_ = 0;
  std::vector<NamedSample> named_;
  uint64_t unnamed_samples_ = 0;
  bool is_busy_ = false;
  bool is_ending_ = false;
  std::thread thread_;
};

}  // namespace sightline::layer
