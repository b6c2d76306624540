// Reads GPUs on a thread of its own, because a driver's answer can take a tenth of a second and NVML's start
// much longer. Only the service thread calls it, and no call but the destructor waits.
#pragma once

#include <thread>

#include "layer/gpu_state/probe.h"

namespace sightline::layer {

struct ProbeNews {
  // Both are empty until the probe has been opened. Then it has a source, or there is a problem.
  std::string_view source;
  std::string problem;
  // Since the previous call, the oldest first.
  std::vector<GpuReading> readings;
};

class ProbeThread {
 public:
  ProbeThread();
  ProbeThread(const ProbeThread&) = delete;
  // Waits a few seconds for a call that is under way, and then leaves the thread to end by itself.
  ~ProbeThread();

  // The thread starts with the first.
  void watch(uint32_t device, const GpuIdentity& gpu);
  void forget(uint32_t device);
  // Nothing is read while it is empty.
  void set_interval(std::optional<int64_t> interval_ns);
  ProbeNews take_news(uint32_t device);

 private:
  struct Shared;

  std::shared_ptr<Shared> shared_;
  std::thread thread_;
};

}  // namespace sightline::layer
