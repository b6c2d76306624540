#pragma once

#include <algorithm>

#include "base/metrics.h"
#include "ipc/protocol.wire.h"

namespace sightline {

inline MetricValues values_of(const wire::FrameMetrics& frame) {
  MetricValues values;
  values[Metric::kFrameTime] = frame.frame_ms;
  if (frame.frame_ms > 0) values[Metric::kFps] = 1000 / frame.frame_ms;
  values[Metric::kCpuBusy] = frame.cpu_busy_ms;
  values[Metric::kGpuBusy] = frame.gpu_busy_ms;
  if (frame.cpu_busy_ms)
    values[Metric::kWait] = std::max(0.0, frame.frame_ms - *frame.cpu_busy_ms - frame.sleep_ms.value_or(0));
  values[Metric::kDraws] = frame.draws;
  values[Metric::kDispatches] = frame.dispatches;
  values[Metric::kSubmits] = frame.submits;
  values[Metric::kPipelines] = frame.pipelines;
  values[Metric::kCompileTime] = frame.compile_ms;
  values[Metric::kGpuMemory] = frame.gpu_memory_mib;
  values[Metric::kProcessCpu] = frame.process_cpu;
  values[Metric::kProcessMemory] = frame.process_memory_mib;
  values[Metric::kDisplayWait] = frame.display_wait_ms;
  values[Metric::kSleep] = frame.sleep_ms;
  values[Metric::kGpuLatency] = frame.gpu_latency_ms;
  values[Metric::kGpuFps] = frame.gpu_fps;
  values[Metric::kRefreshRate] = frame.refresh_hz;
  values[Metric::kSystemCpu] = frame.system_cpu;
  values[Metric::kBusiestThread] = frame.busiest_thread;
  values[Metric::kGpuLoad] = frame.gpu_load;
  values[Metric::kGpuClock] = frame.gpu_clock_mhz;
  values[Metric::kGpuMemoryClock] = frame.gpu_vram_clock_mhz;
  values[Metric::kGpuPower] = frame.gpu_power_w;
  values[Metric::kGpuTemperature] = frame.gpu_temperature_c;
  values[Metric::kGpuThrottled] = frame.gpu_throttled;
  values[Metric::kGpuBudget] = frame.gpu_budget_mib;
  return values;
}

// For the clients' class of the same message. It goes by way of its bytes, so that one mapping serves both.
template <class Frame>
MetricValues values_of(const Frame& frame) {
  wire::FrameMetrics plain;
  return wire::decode(frame.SerializeAsString(), plain) ? values_of(plain) : MetricValues();
}

}  // namespace sightline
