#pragma once

#include <atomic>
#include <cstdint>

#include "base/result.h"

namespace sightline {

// Shared between a worker and whoever waits for it.
struct Progress {
  std::atomic<double> fraction{0};
  std::atomic<bool> cancelled{false};

  // For the worker: the next phase takes `fraction` from where it is to `end`.
  void begin_phase(double end) {
    phase_begin_ = fraction;
    phase_end_ = end;
  }
  // For the worker: how much of the phase is done. False if it should stop.
  bool report(uint64_t done, uint64_t total) {
    if (total != 0) {
      fraction =
          phase_begin_ + (phase_end_ - phase_begin_) * static_cast<double>(done) / static_cast<double>(total);
    }
    return !cancelled;
  }
  double phase_end() const { return phase_end_; }

 private:
  double phase_begin_ = 0;
  double phase_end_ = 1;
};

// What a worker returns when it stops for that reason.
inline Error cancellation() {
  return Error{"cancelled"};
}

}  // namespace sightline
