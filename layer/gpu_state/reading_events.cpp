#include "layer/gpu_state/reading_events.h"

#include <bit>
#include <map>

#include "base/text.h"
#include "capture/events/gpu_state/gpu_state_events.h"
#include "capture/events/gpu_state/gpu_state_names.h"

namespace sightline::layer {
namespace {

struct FigureTrack {
  std::string_view name;
  std::string_view unit;
};

// By GpuFigure.
constexpr FigureTrack kFigureTracks[kGpuFigures] = {
    {"GPU load", "%"},         {"Memory bus load", "%"},     {gpu_state::kClockTrack, "MHz"},
    {"Memory clock", "MHz"},   {"GPU power", "W"},           {"Power limit", "W"},
    {"GPU temperature", "°C"}, {"GPU memory in use", "MiB"}, {gpu_state::kThrottledTrack, ""}};
// By Throttle.
constexpr std::string_view kThrottleTracks[kThrottleReasons] = {
    "Throttled by power", "Throttled by current", "Throttled by heat", "Throttled for another reason"};

constexpr size_t kEngineOrder = 20;
constexpr size_t kResidentOrder = 21;
constexpr size_t kHeapOrder = 30;

PlatformEvent gpu_moment(uint8_t kind, int64_t time) {
  const auto ticks = static_cast<uint64_t>(time);
  return {.begin = ticks, .end = ticks, .kind = kind, .clock = EventClock::kMonotonic};
}

}  // namespace

NamedEvent ReadingEvents::sample(std::string_view name, std::string_view unit, size_t order, double value,
                                 int64_t time, bool is_mean) const {
  PlatformEvent event = gpu_moment(is_mean ? gpu_state::kMeanSample : gpu_state::kSample, time);
  event.value = std::bit_cast<uint64_t>(value);
  event.thread = static_cast<uint32_t>(order);
  event.subject = device_;
  return {event, {name, unit, gpu_.name}};
}

void ReadingEvents::write_reading(const GpuReading& reading, int64_t time, const Receiver& receiver) {
  const auto write_once_used = [&](const std::string& name, std::string_view unit, size_t order, double value,
                                   bool is_mean) {
    if (value != 0) shown_.insert(name);
    if (shown_.contains(name)) receiver(sample(name, unit, order, value, time, is_mean));
  };
  for (size_t i = 0; i < kGpuFigures; ++i) {
    const GpuReading::Figure& figure = reading.figures[i];
    if (!figure.value) continue;
    const bool is_set = GpuFigure(i) == GpuFigure::kThrottles;
    const double value = is_set && *figure.value != 0 ? 1 : *figure.value;
    receiver(sample(kFigureTracks[i].name, kFigureTracks[i].unit, i, value, time, figure.is_mean));
    for (size_t reason = 0; is_set && reason < kThrottleReasons; ++reason) {
      write_once_used(std::string(kThrottleTracks[reason]), "", kGpuFigures + reason,
                      static_cast<uint32_t>(*figure.value) >> reason & 1, false);
    }
  }
  for (const auto& [engine, load] : reading.engine_loads)
    write_once_used(concat("Program's load on ", engine), "%", kEngineOrder, load, true);
  for (const auto& [region, mib] : reading.resident_memory)
    write_once_used(concat("Program's memory in ", region), "MiB", kResidentOrder, mib, false);
}

void ReadingEvents::write_heap(uint32_t index, const HeapReading& heap, int64_t time,
                               const Receiver& receiver) const {
  const std::pair<std::string_view, std::optional<uint64_t>> figures[] = {
      {"allocated", heap.allocated}, {"used", heap.used}, {"budget", heap.budget}};
  size_t order = kHeapOrder + index * std::size(figures);
  for (const auto& [what, bytes] : figures) {
    const std::string name = concat("Heap ", index, heap.device_local ? " (device) " : " (host) ", what);
    if (bytes) receiver(sample(name, "MiB", order, static_cast<double>(*bytes) / (1 << 20), time));
    ++order;
  }
}

void ReadingEvents::write_source(std::string_view source, std::string_view problem, int64_t time,
                                 const Receiver& receiver) const {
  PlatformEvent event = gpu_moment(gpu_state::kFact, time);
  if (source.empty() && problem.empty()) {
    event.value = 1;
    problem = "the capture ended before the first reading";
  }
  const std::string text = source.empty() ? concat(gpu_.name, ": n/a, because ", problem, ".")
                                          : concat(gpu_.name, gpu_.pci_address.empty() ? "" : gpu_state::kAt,
                                                   gpu_.pci_address, gpu_state::kThrough, source);
  receiver({event, {gpu_state::kSourceFact, text}});
}

void ReadingEvents::write_gaps(const GpuReading* reading, bool has_budget, int64_t time,
                               const Receiver& receiver) const {
  std::map<std::string_view, std::string> by_problem;
  const auto add = [&](std::string_view what, std::string_view problem) {
    if (problem.empty()) return;
    std::string& list = by_problem[problem];
    list += concat(list.empty() ? "" : ", ", what);
  };
  if (reading != nullptr) {
    for (size_t i = 0; i < kGpuFigures; ++i) add(kFigureTracks[i].name, reading->figures[i].problem);
    add("The program's load and memory", reading->shares_problem);
  }
  if (!has_budget) add("Heap use and budget", "the driver lacks VK_EXT_memory_budget");
  for (const auto& [problem, list] : by_problem)
    receiver(
        {gpu_moment(gpu_state::kFact, time), {gpu_state::kMissingFact, concat(list, ": ", problem, ".")}});
}

}  // namespace sightline::layer
