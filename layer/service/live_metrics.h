#pragma once

#include <deque>
#include <map>

#include "capture/timeline/frame_builder.h"
#include "ipc/protocol.wire.h"
#include "layer/service/device_list.h"

namespace sightline::layer {

// Makes per-frame summaries from the devices' marks, on the service thread.
class LiveMetrics {
 public:
  explicit LiveMetrics(Delimiter delimiter) : delimiter_(delimiter) {}

  // All that has become known since the previous call.
  wire::Metrics gather(DeviceList& devices);

 private:
  struct EndedCompile {
    int64_t end;
    int64_t duration;
    uint32_t pipelines;
  };
  struct DeviceFrames {
    FrameBuilder builder;
    // Busy time needs the batches' lengths and overlaps, but not their place on the CPU's clock.
    std::optional<uint64_t> gpu_origin;
    // By their end. Those up to `compiles_known_after` have been forgotten.
    std::deque<EndedCompile> compiles;
    int64_t compiles_known_after = INT64_MIN;
    std::optional<double> memory_mib;
  };

  void sample_process(int64_t now);
  DeviceFrames& frames_of(uint32_t device);
  void add_heaps(const Device& device);
  void add_events(const LiveEvents& events);
  void add_frame(uint32_t device, uint32_t series, const Frame& frame);

  Delimiter delimiter_;
  std::map<uint32_t, DeviceFrames> devices_;
  wire::Metrics metrics_;
  int64_t sampled_ns_ = 0;
  int64_t sampled_cpu_ns_ = 0;
  std::optional<double> process_cpu_;
  std::optional<double> process_memory_mib_;
};

}  // namespace sightline::layer
