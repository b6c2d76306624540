#include "layer/cpu/stack_run.h"

#include <algorithm>

#include "base/os/clock.h"

namespace sightline::layer {
namespace {

// What a crash can lose.
constexpr int64_t kLongestStackRun = 250 * os::kMillisecond;
constexpr size_t kMostStaysInRun = 1024;

}  // namespace

void StackRun::add(int64_t time, const NamedStack& stack, CpuOutput& output) {
  const bool follows = time - period_ns_ < end_ + period_ns_ / 2;
  if (!stays_.empty() && (!follows || end_ - stays_.front().time.start >= kLongestStackRun ||
                          stays_.size() >= kMostStaysInRun)) {
    write(output);
  }
  const int64_t start = follows ? end_ : time - period_ns_;
  end_ = start + period_ns_;
  size_t depth = 0;
  for (; depth < std::min(open_.size(), stack.size()) && *stays_[open_[depth]].name == *stack[depth]; ++depth)
    stays_[open_[depth]].time.end = end_;
  open_.resize(depth);
  for (; depth < stack.size(); ++depth) {
    stays_.push_back({stack[depth], {start, end_}});
    open_.push_back(stays_.size() - 1);
  }
}

void StackRun::write(CpuOutput& output) {
  for (const Stay& stay : stays_) {
    output.add(cpu_event::kStackFrame, stay.time, thread_, static_cast<uint32_t>(period_ns_), 0,
               {thread_name_, stay.name->function, stay.name->module});
  }
  stays_.clear();
  open_.clear();
}

}  // namespace sightline::layer
