#pragma once

#include "base/metrics.h"
#include "ipc/protocol.wire.h"

namespace sightline {

inline MetricValues values_of(const wire::FrameMetrics& frame) {
  MetricValues values;
  values[Metric::kFrameTime] = frame.frame_ms;
  if (frame.frame_ms > 0) values[Metric::kFps] = 1000 / frame.frame_ms;
  values[Metric::kCpuBusy] = frame.cpu_busy_ms;
  values[Metric::kGpuBusy] = frame.gpu_busy_ms;
  if (frame.cpu_busy_ms) values[Metric::kWait] = frame.frame_ms - *frame.cpu_busy_ms;
  values[Metric::kDraws] = frame.draws;
  values[Metric::kDispatches] = frame.dispatches;
  values[Metric::kSubmits] = frame.submits;
  values[Metric::kPipelines] = frame.pipelines;
  values[Metric::kCompileTime] = frame.compile_ms;
  values[Metric::kGpuMemory] = frame.gpu_memory_mib;
  values[Metric::kProcessCpu] = frame.process_cpu;
  values[Metric::kProcessMemory] = frame.process_memory_mib;
  return values;
}

// For the clients' class of the same message. It goes by way of its bytes, so that one mapping serves both.
template <class Frame>
MetricValues values_of(const Frame& frame) {
  wire::FrameMetrics plain;
  return wire::decode(frame.SerializeAsString(), plain) ? values_of(plain) : MetricValues();
}

}  // namespace sightline
