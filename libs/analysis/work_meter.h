#pragma once

#include <cstdint>

#include "capture/progress.h"

namespace sightline {

// Counts steps of work, and now and then reports them and looks for a cancel.
class WorkMeter {
 public:
  WorkMeter(Progress& progress, uint64_t total_steps) : progress_(progress), total_steps_(total_steps) {}

  // False once the work is cancelled.
  [[nodiscard]] bool step() {
    return steps_++ % kStepsPerReport != 0 || progress_.report(steps_, total_steps_);
  }

 private:
  static constexpr uint64_t kStepsPerReport = 1 << 14;

  Progress& progress_;
  uint64_t total_steps_;
  uint64_t steps_ = 0;
};

}  // namespace sightline
