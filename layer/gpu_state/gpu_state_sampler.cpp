#include "layer/gpu_state/gpu_state_sampler.h"

#include <algorithm>
#include <map>

#include "layer/device.h"
#include "layer/event_writer.h"
#include "layer/flight_log.h"
#include "layer/gpu_state/memory_module.h"
#include "layer/gpu_state/probe_thread.h"
#include "layer/gpu_state/reading_events.h"

namespace sightline::layer {
namespace {

class GpuStateSampler final : public Sampler {
 public:
  explicit GpuStateSampler(DeviceList& devices) : devices_(devices) {}

  std::optional<int64_t> work() override {
    const int64_t now = os::monotonic_ns();
    const uint32_t capture = g_hot.recording;
    const bool is_capturing = g_hot.collecting != 0;
    if (capture != 0) opened_capture_ = capture;
    if (capture != 0 || opened_capture_ != g_hot.collecting) last_in_capture_ns_ = now;
    if (!is_capturing && !g_hot.metrics_wanted && flight_log() == nullptr) {
      probes_.set_interval(std::nullopt);
      return std::nullopt;
    }
    const int64_t interval = is_capturing ? kCaptureInterval : kLiveInterval;
    probes_.set_interval(interval);
    visit(now, [&](MemoryModule& memory, Watched& watched) {
      follow(memory, watched, now, watched.described_in == capture ? capture : 0);
      if (capture != 0 && watched.described_in != capture)
        describe(memory, watched, os::monotonic_ns(), capture);
    });
    const bool has_gpu = std::any_of(watched_.begin(), watched_.end(),
                                     [](const auto& known) { return known.second.news.problem.empty(); });
    return has_gpu ? std::optional(interval) : std::nullopt;
  }

  // A capture of one frame can open and shut between two calls of work().
  void flush() override {
    const uint32_t capture = g_hot.collecting;
    visit(os::monotonic_ns(), [&](MemoryModule& memory, Watched& watched) {
      if (watched.described_in != capture && last_in_capture_ns_ != 0)
        describe(memory, watched, last_in_capture_ns_, capture);
    });
  }

  void add_live(wire::Metrics& metrics) override {
    const int64_t now = os::monotonic_ns();
    visit(now, [](MemoryModule&, Watched&) {});
    for (wire::HeapUse& heap : metrics.heaps) {
      const auto known = watched_.find(heap.device);
      if (known == watched_.end() || heap.heap >= known->second.heaps.size()) continue;
      heap.budget_bytes = known->second.heaps[heap.heap].budget;
      heap.used_bytes = known->second.heaps[heap.heap].used;
    }
    for (wire::FrameMetrics& frame : metrics.frames) {
      if (const auto known = watched_.find(frame.device); known != watched_.end())
        fill(frame, known->second, now);
    }
  }

 private:
  static constexpr int64_t kCaptureInterval = 100 * os::kMillisecond;
  static constexpr int64_t kLiveInterval = 500 * os::kMillisecond;
  // For what changes slowly, or never, but must lie in any window of the flight recorder.
  static constexpr int64_t kRepeatInterval = 900 * os::kMillisecond;
  // A device that only probes is gone by then, and never has to wait for NVML.
  static constexpr int64_t kProbingTime = 200 * os::kMillisecond;
  static constexpr int64_t kFreshFor = 3 * os::kSecond;

  struct Watched {
    ReadingEvents events;
    int64_t first_seen_ns;
    std::vector<HeapReading> heaps;
    ProbeNews news;
    std::optional<GpuReading> latest;
    bool is_probed = false;
    uint32_t described_in = 0;
    int64_t next_budget_ns = 0;
    int64_t next_repeat_ns = 0;

    const GpuReading* fresh(int64_t now) const {
      return latest && now - latest->time_ns < kFreshFor ? &*latest : nullptr;
    }
  };

  template <class Visit>
  void visit(int64_t now, Visit visit_one) {
    std::vector<uint32_t> living;
    devices_.for_each([&](Device& device) {
      auto* memory = device.module<MemoryModule>(ModuleId::kMemory);
      if (memory == nullptr) return;
      living.push_back(device.id);
      auto known = watched_.find(device.id);
      if (known == watched_.end()) {
        known = watched_.emplace(device.id, Watched{{device.id, memory->gpu()}, now}).first;
        memory->read_heaps(known->second.heaps, true);
        if (memory->gpu().is_software) known->second.news.problem = "it runs on the CPU and has no sensors";
      }
      visit_one(*memory, known->second);
    });
    std::erase_if(watched_, [&](const auto& known) {
      const bool is_gone = std::find(living.begin(), living.end(), known.first) == living.end();
      if (is_gone) probes_.forget(known.first);
      return is_gone;
    });
  }

  ReadingEvents::Receiver into(uint32_t capture, InFlight in_flight) {
    return [this, capture, in_flight](const NamedEvent& event) { writer_.add(event, capture, in_flight); };
  }

  void follow(MemoryModule& memory, Watched& watched, int64_t now, uint32_t capture) {
    if (!watched.is_probed && !memory.gpu().is_software && now - watched.first_seen_ns >= kProbingTime) {
      watched.is_probed = true;
      probes_.watch(memory.device_id(), memory.gpu());
    }
    bool repeats = now >= watched.next_repeat_ns;
    if (watched.is_probed) {
      ProbeNews news = probes_.take_news(memory.device_id());
      for (GpuReading& reading : news.readings) {
        watched.events.write_reading(reading, reading.time_ns, into(capture, InFlight::kYes));
        watched.latest = std::move(reading);
      }
      repeats = repeats || news.source != watched.news.source || news.problem != watched.news.problem;
      watched.news = {news.source, news.problem};
    }

    const bool asks_driver = now >= watched.next_budget_ns;
    if (asks_driver) watched.next_budget_ns = now + (capture != 0 ? 2 * kCaptureInterval : kRepeatInterval);
    memory.read_heaps(watched.heaps, asks_driver);
    if (asks_driver && !repeats && capture != 0)
      write_heaps(watched, os::monotonic_ns(), into(capture, InFlight::kNo));
    if (!repeats) return;
    watched.next_repeat_ns = now + kRepeatInterval;
    write_standing(memory, watched, os::monotonic_ns(), into(capture, InFlight::kYes));
  }

  // A capture begins with the latest of everything.
  void describe(MemoryModule& memory, Watched& watched, int64_t time, uint32_t capture) {
    watched.described_in = capture;
    const ReadingEvents::Receiver receiver = into(capture, InFlight::kNo);
    if (const GpuReading* reading = watched.fresh(time))
      watched.events.write_reading(*reading, time, receiver);
    write_standing(memory, watched, time, receiver);
  }

  static void write_heaps(const Watched& watched, int64_t time, const ReadingEvents::Receiver& receiver) {
    for (uint32_t i = 0; i < watched.heaps.size(); ++i)
      watched.events.write_heap(i, watched.heaps[i], time, receiver);
  }

  static void write_standing(MemoryModule& memory, const Watched& watched, int64_t time,
                             const ReadingEvents::Receiver& receiver) {
    watched.events.write_source(watched.news.source, watched.news.problem, time, receiver);
    watched.events.write_gaps(watched.fresh(time), memory.has_budget(), time, receiver);
    write_heaps(watched, time, receiver);
    memory.write_largest(time, receiver);
  }

  static void fill(wire::FrameMetrics& frame, const Watched& watched, int64_t now) {
    for (const HeapReading& heap : watched.heaps) {
      if (heap.device_local && heap.budget)
        frame.gpu_budget_mib =
            frame.gpu_budget_mib.value_or(0) + static_cast<double>(*heap.budget) / (1 << 20);
    }
    const GpuReading* reading = watched.fresh(now);
    if (reading == nullptr) return;
    frame.gpu_load = (*reading)[GpuFigure::kLoad].value;
    // Intel's drivers tell only each process's own.
    if (!frame.gpu_load) {
      for (const auto& [engine, load] : reading->engine_loads)
        frame.gpu_load = std::max(load, frame.gpu_load.value_or(0));
    }
    frame.gpu_clock_mhz = (*reading)[GpuFigure::kClock].value;
    frame.gpu_vram_clock_mhz = (*reading)[GpuFigure::kMemoryClock].value;
    frame.gpu_power_w = (*reading)[GpuFigure::kPower].value;
    frame.gpu_temperature_c = (*reading)[GpuFigure::kTemperature].value;
    if (const std::optional<double> reasons = (*reading)[GpuFigure::kThrottles].value)
      frame.gpu_throttled = *reasons != 0 ? 1 : 0;
  }

  DeviceList& devices_;
  ProbeThread probes_;
  EventWriter writer_;
  std::map<uint32_t, Watched> watched_;
  uint32_t opened_capture_ = 0;
  // While a capture waits to open or is open, the time of the latest call of work().
  int64_t last_in_capture_ns_ = 0;
};

}  // namespace

std::unique_ptr<Sampler> make_gpu_state_sampler(const Options& options, DeviceList& devices) {
  return options.gpu_state == Toggle::kOn ? std::make_unique<GpuStateSampler>(devices) : nullptr;
}

}  // namespace sightline::layer
