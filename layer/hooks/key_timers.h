// Timers that run outside captures too, since live metrics and the flight recorder depend on them.
#pragma once

#include "layer/device.h"
#include "layer/failure.h"
#include "layer/flight_log.h"
#include "layer/hooks/wait_timer.h"
#include "layer/recorder.h"

namespace sightline::layer {

// For a call that creates pipelines or shader objects.
class CompileTimer {
 public:
  explicit CompileTimer(Function function)
      : function_(function), recorded_(is_recording()), start_(now_ticks()) {}

  void stop(Device& device, VkResult result, uint32_t count) const noexcept {
    if (device.is_inherited()) return;
    const uint64_t end = now_ticks();
    record_key_call(function_, start_, end, recorded_);
    if (result == VK_SUCCESS) guarded([&] { device.timeline->add_compile({start_, end, count}); });
  }

 private:
  Function function_;
  bool recorded_;
  uint64_t start_;
};

}  // namespace sightline::layer
