#pragma once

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
  struct DeviceFrames {
    FrameBuilder builder;
    // Busy time needs the batches' lengths and overlaps, but not their place on the CPU's clock.
    std::optional<uint64_t> gpu_origin;
  };
  using ByDevice = std::map<uint32_t, DeviceFrames>;

  void add_device(Device& device, ByDevice& kept);
  void add_frame(uint32_t device, uint32_t series, const Frame& frame);

  Delimiter delimiter_;
  ByDevice devices_;
  wire::Metrics metrics_;
};

}  // namespace sightline::layer
