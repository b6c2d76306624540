#pragma once

#include <utility>

#include "ipc/live/live_metrics.h"
#include "ipc/protocol.pb.h"

namespace sightline::test {

// Feeds frames of known lengths, back to back, on a clock of its own.
struct FrameFeed {
  pb::ipc::FrameMetrics& next(double milliseconds, uint32_t window = 1) {
    now += static_cast<int64_t>(milliseconds * os::kMillisecond);
    pb::ipc::FrameMetrics& frame = *update.add_frames();
    frame.set_number(++number);
    frame.set_window(window);
    frame.set_end_ns(now);
    frame.set_frame_ms(milliseconds);
    return frame;
  }
  void lose_frames(uint64_t count, int64_t time) {
    number += count;
    now += time;
  }
  void add_pass(const char* name, uint32_t count, double milliseconds, uint32_t device = 0) {
    pb::ipc::PassTotal& pass = *update.add_passes();
    pass.set_name(name);
    pass.set_count(count);
    pass.set_gpu_ms(milliseconds);
    pass.set_device(device);
  }
  void add_heap(uint32_t index, uint64_t allocated_mib) {
    pb::ipc::HeapUse& heap = *update.add_heaps();
    heap.set_heap(index);
    heap.set_device_local(index == 0);
    heap.set_size_bytes(uint64_t{1} << 30);
    heap.set_allocated_bytes(allocated_mib << 20);
  }
  void send() { metrics.add(std::exchange(update, {}), now); }
  const FrameSamples& frames() const { return metrics.frames(metrics.main_series()); }

  LiveMetrics metrics;
  pb::ipc::Metrics update;
  int64_t now = 1000 * os::kSecond;
  uint64_t number = 1;
};

}  // namespace sightline::test
