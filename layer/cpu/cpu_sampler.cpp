#include "layer/cpu/cpu_sampler.h"

#include <algorithm>
#include <cmath>

#include "base/os/clock.h"
#include "base/text.h"
#include "layer/cpu/load_meters.h"
#include "layer/cpu/perf_session.h"
#include "layer/cpu/recorded_span.h"
#include "layer/event_writer.h"
#include "layer/flight_log.h"
#include "layer/hot_state.h"
#include "layer/recorder.h"

namespace sightline::layer {
namespace {

constexpr int64_t kLiveCpuInterval = 250 * os::kMillisecond;
constexpr int64_t kCapturedThreadInterval = 20 * os::kMillisecond;
// The kernel counts in steps of 10 ms.
constexpr int64_t kCapturedCoreInterval = 100 * os::kMillisecond;
constexpr int64_t kShortestCoreInterval = 50 * os::kMillisecond;
// With many threads or cores, intervals grow to these multiples of what a reading costs.
constexpr int64_t kLiveCpuThrift = 600;
constexpr int64_t kCapturedCpuThrift = 50;
constexpr size_t kBytesPerSymbol = 12;

constexpr std::string_view kCpuSourceFact = "CPU scheduling";
constexpr std::string_view kLoadsOnly = "Thread and core loads from /proc. ";

Interval recorded_span() {
  return {g_recording_began_ns, g_recording_ended_ns};
}

struct ReadingPace {
  int64_t shortest_ns;
  int64_t thrift;
  int64_t previous_cost_ns = 0;

  // One dear reading, as when many threads have begun, delays nothing.
  int64_t after(int64_t cost_ns) {
    const int64_t lasting_cost_ns = std::min(cost_ns, previous_cost_ns);
    previous_cost_ns = cost_ns;
    return std::max(shortest_ns, thrift * lasting_cost_ns);
  }
};

class CaptureCpuOutput final : public CpuOutput {
 public:
  uint32_t capture = 0;

 private:
  void write(const NamedEvent& named) override {
    const Interval span = recorded_span();
    const Interval time{static_cast<int64_t>(named.event.begin), static_cast<int64_t>(named.event.end)};
    // A capture that continues the flight recorder's history reaches back before its own beginning.
    const bool is_load =
        named.event.kind == cpu_event::kThreadLoad || named.event.kind == cpu_event::kCoreLoad;
    const Interval kept{is_load && g_hot.continues_flight ? time.start : std::max(time.start, span.start),
                        std::min(time.end, span.end)};
    // Its samples were chosen by the span, and must keep their length.
    if (named.event.kind == cpu_event::kStackFrame) return writer_.add(named, capture, InFlight::kNo);
    if (kept.end <= kept.start) return;
    NamedEvent cut = named;
    cut.event.begin = static_cast<uint64_t>(kept.start);
    cut.event.end = static_cast<uint64_t>(kept.end);
    if (named.event.kind == cpu_event::kThreadLoad && kept != time) {
      const double share = static_cast<double>(kept.duration()) / static_cast<double>(time.duration());
      cut.event.value = static_cast<uint64_t>(share * static_cast<double>(cut.event.value));
      if (cut.event.subject != cpu_event::kUnknownWait)
        cut.event.subject = static_cast<uint32_t>(share * cut.event.subject);
    }
    writer_.add(cut, capture, InFlight::kNo);
  }

  EventWriter writer_;
};

class FlightCpuOutput final : public CpuOutput {
  void write(const NamedEvent& named) override { writer_.add(named, 0, InFlight::kYes); }

  EventWriter writer_;
};

class CpuSampler final : public Sampler {
 public:
  explicit CpuSampler(const Options& options) : options_(options) {}
  ~CpuSampler() override { g_busiest_thread = 0; }

  std::optional<int64_t> work() override {
    if (options_.cpu == CpuSource::kAuto && options_.tracing != Tracing::kOff) os::try_perf_under_sandbox();
    if (const uint32_t collecting = g_hot.collecting; collecting != output_.capture) {
      perf_.reset();
      output_.capture = collecting;
      is_capturing_ = collecting != 0;
      if (is_capturing_) begin_capture();
    }
    if (!is_capturing_ && flight_log() == nullptr && !g_hot.metrics_wanted) {
      forget_live();
      return std::nullopt;
    }
    if (is_capturing_) {
      if (perf_) perf_->read(recorded_span());
      if (os::monotonic_ns() >= next_captured_ns_) measure_for_capture(kCapturedCoreInterval);
    }
    if (os::monotonic_ns() >= next_live_ns_) measure_live();
    return next_live_ns_ - os::monotonic_ns();
  }

  void flush() override {
    if (!std::exchange(is_capturing_, false) || output_.capture != g_hot.collecting) return;
    if (perf_) {
      perf_->finish(recorded_span());
      if (const std::string gaps = perf_->describe_gaps(); !gaps.empty())
        record_metadata({.facts = {{"CPU data missing", gaps}}});
      perf_.reset();
    }
    measure_for_capture(kShortestCoreInterval);
  }

  void add_live(wire::Metrics& metrics) override {
    bool has_long_frame = false;
    for (const wire::FrameMetrics& frame : metrics.frames) {
      has_long_frame = has_long_frame || frame.frame_ms > 2 * usual_frame_ms_ + 4;
      usual_frame_ms_ += (frame.frame_ms - usual_frame_ms_) / 8;
    }
    // A trigger may be about to save the flight recorder, which should then cover that frame.
    if (has_long_frame && flight_log() != nullptr &&
        live_threads_.measured_ns() < metrics.frames.back().end_ns && os::monotonic_ns() >= next_early_ns_) {
      measure_live();
      // Seldom enough that a stuttering program costs little more.
      next_early_ns_ = next_live_ns_ + 2 * (next_live_ns_ - live_threads_.measured_ns());
    }
    for (wire::FrameMetrics& frame : metrics.frames) {
      if (system_load_) frame.system_cpu = 100 * *system_load_;
      if (busiest_thread_) frame.busiest_thread = 100 * *busiest_thread_;
    }
  }

 private:
  void begin_capture() {
    captured_threads_ = g_hot.continues_flight && g_hot.recording != 0 ? live_threads_ : ThreadLoadMeter();
    captured_cores_ = g_hot.continues_flight && g_hot.recording != 0 ? live_cores_ : CoreLoadMeter();
    measure_for_capture(0);
    record_metadata({.facts = {{std::string(kCpuSourceFact), start_perf()}}});
  }

  // Returns what the capture will have, and why.
  std::string start_perf() {
    if (options_.cpu == CpuSource::kProc)
      return concat(kLoadsOnly, "For cores and call stacks, launch without --cpu proc.");
    const auto rate = static_cast<int64_t>(options_.stack_rate_hz);
    const size_t most_symbols = (options_.memory_mib << 20) / 8 / kBytesPerSymbol;
    perf_.emplace(PerfSession::Settings{rate != 0 ? os::kSecond / rate : 0, most_symbols}, roster_, output_);
    if (const Status started = perf_->start(); !started) {
      perf_.reset();
      return concat(kLoadsOnly, "Cores and call stacks need perf events. ", started.error().message);
    }
    return rate != 0 ? concat("perf events, with call stacks at ", rate, " Hz")
                     : "perf events, without call stacks";
  }

  void measure_for_capture(int64_t core_interval) {
    const int64_t began = os::thread_cpu_ns();
    const int64_t now = os::monotonic_ns();
    roster_.read(now);
    captured_threads_.measure(roster_, now, output_);
    next_captured_ns_ = now + captured_pace_.after(os::thread_cpu_ns() - began);
    if (now - captured_cores_.measured_ns() >= std::max(core_interval, kShortestCoreInterval))
      captured_cores_.measure(os::read_core_times(), os::monotonic_ns(), output_);
  }

  void measure_live() {
    const int64_t began = os::thread_cpu_ns();
    const int64_t now = os::monotonic_ns();
    const bool is_long_enough = now - live_threads_.measured_ns() >= kShortestCoreInterval;
    roster_.read(now);
    const std::optional<double> busiest = live_threads_.measure(roster_, now, flight_output_);
    if (is_long_enough) {
      busiest_thread_ = busiest;
      g_busiest_thread = busiest ? std::max(1U, static_cast<uint32_t>(std::lround(1000 * *busiest))) : 0;
      system_load_ = live_cores_.measure(os::read_core_times(), os::monotonic_ns(), flight_output_);
    }
    next_live_ns_ = now + live_pace_.after(os::thread_cpu_ns() - began);
  }

  void forget_live() {
    live_threads_ = {};
    live_cores_ = {};
    busiest_thread_ = system_load_ = std::nullopt;
    g_busiest_thread = 0;
  }

  const Options& options_;
  ThreadRoster roster_;

  CaptureCpuOutput output_;
  bool is_capturing_ = false;
  std::optional<PerfSession> perf_;
  ThreadLoadMeter captured_threads_;
  CoreLoadMeter captured_cores_;
  ReadingPace captured_pace_{kCapturedThreadInterval, kCapturedCpuThrift};
  int64_t next_captured_ns_ = 0;

  // For the live metrics and the flight recorder.
  FlightCpuOutput flight_output_;
  ThreadLoadMeter live_threads_;
  CoreLoadMeter live_cores_;
  ReadingPace live_pace_{kLiveCpuInterval, kLiveCpuThrift};
  int64_t next_live_ns_ = 0;
  int64_t next_early_ns_ = 0;
  double usual_frame_ms_ = 0;
  std::optional<double> busiest_thread_;
  std::optional<double> system_load_;
};

}  // namespace

std::unique_ptr<Sampler> make_cpu_sampler(const Options& options, DeviceList& /*devices*/) {
  return options.cpu != CpuSource::kOff ? std::make_unique<CpuSampler>(options) : nullptr;
}

}  // namespace sightline::layer
