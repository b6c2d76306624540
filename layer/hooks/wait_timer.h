#pragma once

#include "layer/device.h"
#include "layer/failure.h"
#include "layer/recorder.h"

namespace sightline::layer {

// Times a call in which the program blocks. It runs outside captures too, since CPU busy time depends on it.
class WaitTimer {
 public:
  explicit WaitTimer(Function function)
      : function_(function), recorded_(is_recording()), start_(now_ticks()) {}

  void stop(Device& device, VkResult result) const noexcept {
    if (device.is_inherited()) return;
    // Batches are sighted before the clock is read, so that none seems to end after the wait for it.
    bool finished = false;
    guarded([&] { finished = device.timeline->observe(); });
    const uint64_t end = now_ticks();
    t_thread.waited += end - start_;
    if (recorded_) record_call(function_, start_, end);
    if (finished) guarded([&] { device.timeline->collect(DeviceTimeline::Effort::kQuick); });
    device.timeline->check_result(result);
  }

 private:
  Function function_;
  bool recorded_;
  uint64_t start_;
};

}  // namespace sightline::layer
