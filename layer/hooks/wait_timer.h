#pragma once

#include "layer/device.h"
#include "layer/failure.h"
#include "layer/flight_log.h"
#include "layer/recorder.h"
#include "layer/thread_times.h"

namespace sightline::layer {

// For a call in which the program blocks.
class WaitTimer {
 public:
  explicit WaitTimer(Function function)
      : function_(function), recorded_(is_recording()), start_(now_ticks()) {}

  // `awaited` is the submission that the call waited for, or 0.
  void stop(Device& device, VkResult result, uint64_t awaited = 0) const noexcept {
    if (device.is_inherited()) return;
    // Batches are sighted before the clock is read, so that none seems to end after the wait for it.
    bool finished = false;
    guarded([&] { finished = device.timeline->observe(); });
    const uint64_t end = now_ticks();
    awake_.leave_out();
    t_thread.waited += end - start_;
    if (function_ == Function::vkAcquireNextImageKHR || function_ == Function::vkAcquireNextImage2KHR ||
        function_ == Function::vkWaitForPresentKHR)
      t_thread.waited_for_display += end - start_;
    // A program that polls, or waits in a loop for a GPU that hangs, would push all else out of the flight
    // recorder.
    const bool timed_out = result == VK_TIMEOUT || result == VK_NOT_READY;
    const bool is_poll = timed_out && end - start_ < kLongestPollTicks;
    if (!is_poll) t_thread.timeouts = timed_out ? t_thread.timeouts + 1 : 0;
    if (!is_poll && t_thread.timeouts <= kMostTimeoutsInARow) {
      record_key_call(function_, start_, end, recorded_, awaited);
    } else if (recorded_) {
      record_call(function_, start_, end);
    }
    if (finished) guarded([&] { device.timeline->collect(DeviceTimeline::Effort::kQuick); });
    device.timeline->check_result(result);
  }

 private:
  // Between 50 and 250 microseconds, by the clock in use.
  static constexpr uint64_t kLongestPollTicks = 250'000;
  static constexpr uint64_t kMostTimeoutsInARow = 100;

  Function function_;
  bool recorded_;
  uint64_t start_;
  RunningInWait awake_;
};

}  // namespace sightline::layer
