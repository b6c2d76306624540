#include "layer/service/live_metrics.h"

#include "capture/timeline/clock_map.h"
#include "layer/cpu_clock.h"
#include "layer/device.h"

namespace sightline::layer {
namespace {

constexpr size_t kMostPendingSubmits = 4096;
// Keeps a message well under the protocol's limit.
constexpr size_t kMostFrames = 8192;
constexpr size_t kMostPasses = 256;

}  // namespace

wire::Metrics LiveMetrics::gather(DeviceList& devices) {
  ByDevice kept;
  devices.for_each([&](Device& device) { add_device(device, kept); });
  devices_ = std::move(kept);
  return std::exchange(metrics_, {});
}

void LiveMetrics::add_device(Device& device, ByDevice& kept) {
  device.timeline->collect();
  const LiveEvents events = device.timeline->take_live_events();
  const meta::CpuClockSample clock = sample_cpu_clock();
  const double period = device.capabilities.timestamp_period;
  kept.insert(devices_.extract(device.id));
  if (!kept.contains(device.id)) {
    const auto receiver = [this, id = device.id](uint32_t series, const Frame& frame) {
      add_frame(id, series, frame);
    };
    kept.emplace(device.id, DeviceFrames{{{delimiter_, 0, kMostPendingSubmits, false}, receiver}, {}});
  }
  FrameBuilder& frames = kept.at(device.id).builder;
  std::optional<uint64_t>& origin = kept.at(device.id).gpu_origin;
  for (const Mark& mark : events.marks) {
    if (mark.kind != MarkKind::kBatch) {
      frames.add_delimiter(mark, to_nanoseconds(mark.ticks, clock),
                           scale_ticks(static_cast<int64_t>(mark.waited), clock.ns_per_tick));
    } else if ((mark.flags & Mark::kUntimed) != 0) {
      frames.add_batch(mark, std::nullopt);
    } else {
      if (!origin) origin = mark.gpu_begin;
      const auto time = [&](uint64_t ticks) {
        return scale_ticks(static_cast<int64_t>(ticks - *origin), period);
      };
      frames.add_batch(mark, Interval{time(mark.gpu_begin), time(mark.gpu_end)});
    }
  }
  if (events.overflowed) kept.erase(device.id);
  for (const auto& [name, total] : events.passes) {
    if (metrics_.passes.size() == kMostPasses) break;
    metrics_.passes.push_back(
        {name, total.count, to_milliseconds(scale_ticks(static_cast<int64_t>(total.gpu_ticks), period))});
  }
}

void LiveMetrics::add_frame(uint32_t device, uint32_t series, const Frame& frame) {
  if (!frame.counts_in_statistics() || metrics_.frames.size() == kMostFrames) return;
  wire::FrameMetrics& added = metrics_.frames.emplace_back(
      wire::FrameMetrics{frame.number, device, series, frame.cpu.end, to_milliseconds(frame.cpu.duration())});
  if (frame.cpu_busy) added.cpu_busy_ms = to_milliseconds(*frame.cpu_busy);
  if (frame.gpu_busy) added.gpu_busy_ms = to_milliseconds(*frame.gpu_busy);
  added.draws = frame.draws;
  added.dispatches = frame.dispatches;
  added.submits = frame.submits;
}

}  // namespace sightline::layer
