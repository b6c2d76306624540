// Joins one thread's successive samples into a slice for each function that stays on the stack.
#pragma once

#include "layer/cpu/cpu_output.h"
#include "layer/cpu/symbolizer.h"

namespace sightline::layer {

class StackRun {
 public:
  StackRun(uint32_t thread, int64_t period_ns, int64_t earliest_ns)
      : thread_(thread), period_ns_(period_ns), end_(earliest_ns) {}

  void set_thread_name(std::string_view name) { thread_name_ = name; }
  // Each sample gets exactly one period, so that lengths add up to running time.
  void add(int64_t time, const NamedStack& stack, CpuOutput& output);
  void write(CpuOutput& output);
  int64_t end() const { return end_; }

 private:
  struct Stay {
    std::shared_ptr<const CodeName> name;
    Interval time;
  };

  uint32_t thread_;
  std::string thread_name_;
  int64_t period_ns_;
  int64_t end_;
  // Callers come before what they called.
  std::vector<Stay> stays_;
  // Those on the latest stack.
  std::vector<size_t> open_;
};

}  // namespace sightline::layer
