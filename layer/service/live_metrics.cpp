#include "layer/service/live_metrics.h"

#include <algorithm>

#include "base/os/process.h"
#include "capture/timeline/clock_map.h"
#include "capture/timeline/verdict.h"
#include "layer/cpu_clock.h"
#include "layer/device.h"
#include "layer/flight_log.h"

namespace sightline::layer {
namespace {

constexpr size_t kMostPendingSubmits = 4096;
constexpr size_t kMostKeptCompiles = 16384;
// Keeps a message well under the protocol's limit.
constexpr size_t kMostPasses = 256;
constexpr int64_t kProcessSampleInterval = 500 * os::kMillisecond;

// Nothing without a calibration, or with one that puts the batch outside the time in which it was in flight.
std::optional<int64_t> queueing_time(const Mark& batch, const LiveEvents& events,
                                     const meta::CpuClockSample& clock) {
  constexpr int64_t kTolerance = os::kMillisecond / 10;
  const std::optional<meta::GpuClockSample>& sample = events.calibration;
  if (!sample || sample->deviation_ns > kTolerance) return std::nullopt;
  const auto place = [&](uint64_t ticks) {
    return sample->monotonic_ns +
           scale_ticks(static_cast<int64_t>(ticks - sample->gpu_ticks), events.ns_per_gpu_tick);
  };
  const int64_t queued = place(batch.gpu_begin) - to_nanoseconds(batch.ticks, clock);
  if (queued < -kTolerance || place(batch.gpu_end) > to_nanoseconds(batch.seen, clock) + kTolerance)
    return std::nullopt;
  return std::max<int64_t>(queued, 0);
}

std::optional<double> milliseconds_of(std::optional<int64_t> time) {
  return time ? std::optional(to_milliseconds(*time)) : std::nullopt;
}

double to_mib(uint64_t bytes) {
  return static_cast<double>(bytes) / (1 << 20);
}

}  // namespace

wire::Metrics LiveMetrics::gather(DeviceList& devices) {
  const int64_t now = os::monotonic_ns();
  const bool is_sample_due = sampled_ns_ == 0 || now - sampled_ns_ >= kProcessSampleInterval;
  if (is_sample_due) sample_process(now);
  std::vector<uint32_t> living;
  devices.for_each([&](Device& device) {
    device.timeline->collect();
    // The flight recorder does this for itself.
    if (is_sample_due && flight_log() == nullptr) device.timeline->record_calibration();
    add_heaps(device);
    add_events(device.timeline->take_live_events());
    living.push_back(device.id);
  });
  for (const LiveEvents& events : devices.take_departed()) add_events(events);
  std::erase_if(devices_, [&](const auto& known) { return std::ranges::count(living, known.first) == 0; });
  return std::exchange(metrics_, {});
}

void LiveMetrics::sample_process(int64_t now) {
  // This thread's work is ours, not the program's.
  const int64_t cpu = os::process_cpu_ns() - os::thread_cpu_ns();
  if (sampled_ns_ != 0) {
    process_cpu_ = 100 * static_cast<double>(std::max<int64_t>(0, cpu - sampled_cpu_ns_)) /
                   static_cast<double>(now - sampled_ns_);
  }
  sampled_ns_ = now;
  sampled_cpu_ns_ = cpu;
  const std::optional<uint64_t> resident = os::private_resident_bytes();
  process_memory_mib_ = resident ? std::optional(to_mib(*resident)) : std::nullopt;
}

LiveMetrics::DeviceFrames& LiveMetrics::frames_of(uint32_t device) {
  if (const auto known = devices_.find(device); known != devices_.end()) return known->second;
  const auto receiver = [this, device](uint32_t series, const Frame& frame) {
    add_frame(device, series, frame);
  };
  return devices_.emplace(device, DeviceFrames{{{delimiter_, 0, kMostPendingSubmits, false}, receiver}})
      .first->second;
}

void LiveMetrics::add_heaps(const Device& device) {
  const HeapUse::Totals totals = device.heaps.totals();
  const VkPhysicalDeviceMemoryProperties& memory = device.capabilities.memory;
  uint64_t sum = 0;
  for (uint32_t i = 0; i < memory.memoryHeapCount; ++i) {
    const VkMemoryHeap& heap = memory.memoryHeaps[i];
    metrics_.heaps.push_back(
        {device.id, i, (heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) != 0, heap.size, totals[i]});
    sum += totals[i];
  }
  frames_of(device.id).memory_mib = to_mib(sum);
}

void LiveMetrics::add_events(const LiveEvents& events) {
  const meta::CpuClockSample clock = sample_cpu_clock();
  DeviceFrames& frames = frames_of(events.device);
  for (const Compile& compile : events.compiles) {
    const int64_t end = to_nanoseconds(compile.end, clock);
    const auto later = std::ranges::upper_bound(frames.compiles, end, {}, &EndedCompile::end);
    frames.compiles.insert(later, {end, end - to_nanoseconds(compile.start, clock), compile.pipelines});
    if (frames.compiles.size() <= kMostKeptCompiles) continue;
    frames.compiles_known_after = frames.compiles.front().end;
    frames.compiles.pop_front();
  }
  const auto gpu_time = [&](uint64_t ticks) {
    return scale_ticks(static_cast<int64_t>(ticks), events.ns_per_gpu_tick);
  };
  for (const Mark& mark : events.marks) {
    if (mark.kind != MarkKind::kBatch) {
      frames.builder.add_delimiter(
          mark, to_nanoseconds(mark.ticks, clock),
          scale_ticks(static_cast<int64_t>(mark.waited), clock.ns_per_tick),
          scale_ticks(static_cast<int64_t>(mark.waited_for_display), clock.ns_per_tick));
    } else if ((mark.flags & Mark::kUntimed) != 0) {
      frames.builder.add_batch(mark, std::nullopt);
    } else {
      const uint64_t origin = frames.gpu_origin.emplace(frames.gpu_origin.value_or(mark.gpu_begin));
      frames.builder.add_batch(mark,
                               Interval{gpu_time(mark.gpu_begin - origin), gpu_time(mark.gpu_end - origin)},
                               queueing_time(mark, events, clock));
    }
  }
  if (events.overflowed) devices_.erase(events.device);
  for (const auto& [name, total] : events.passes) {
    if (metrics_.passes.size() == kMostPasses) break;
    metrics_.passes.push_back({name, total.count, to_milliseconds(gpu_time(total.gpu_ticks)), events.device});
  }
}

void LiveMetrics::add_frame(uint32_t device, uint32_t series, const Frame& frame) {
  if (!frame.counts_in_statistics()) return;
  const DeviceFrames& known = devices_.at(device);
  wire::FrameMetrics& added = metrics_.frames.emplace_back(
      wire::FrameMetrics{frame.number, device, series, frame.cpu.end, to_milliseconds(frame.cpu.duration())});
  added.cpu_busy_ms = milliseconds_of(frame.cpu_busy);
  added.gpu_busy_ms = milliseconds_of(frame.gpu_busy);
  added.display_wait_ms = milliseconds_of(frame.display_wait);
  added.sleep_ms = milliseconds_of(frame.sleep);
  added.gpu_latency_ms = milliseconds_of(frame.gpu_latency);
  if (frame.gpu_interval) added.gpu_fps = 1000 / to_milliseconds(*frame.gpu_interval);
  if (frame.refresh) added.refresh_hz = 1000 / to_milliseconds(*frame.refresh);
  added.verdict = name_of(verdict_of(frame));
  added.disturbed = frame.disturbed;
  added.draws = frame.draws;
  added.dispatches = frame.dispatches;
  added.submits = frame.submits;
  added.gpu_memory_mib = known.memory_mib;
  added.process_cpu = process_cpu_;
  added.process_memory_mib = process_memory_mib_;
  if (frame.cpu.start < known.compiles_known_after) return;
  uint32_t pipelines = 0;
  int64_t compiling = 0;
  for (auto compile = std::ranges::upper_bound(known.compiles, frame.cpu.start, {}, &EndedCompile::end);
       compile != known.compiles.end() && compile->end <= frame.cpu.end; ++compile) {
    pipelines += compile->pipelines;
    compiling += compile->duration;
  }
  added.pipelines = pipelines;
  added.compile_ms = to_milliseconds(compiling);
}

}  // namespace sightline::layer
