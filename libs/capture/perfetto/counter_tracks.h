// Counters that are known by their owner and name rather than by a descriptor.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>

#include "capture/perfetto/roster.h"
#include "capture/store/store_builder.h"

namespace sightline::perfetto {

struct CounterGroup {
  std::string_view name;
  uint64_t rank;
};

constexpr CounterGroup kPlainCounters{"Counters", rank::kCounters};
constexpr CounterGroup kMemoryCounters{"Memory", rank::kCounters + 1};
constexpr CounterGroup kThreadCounters{"Thread counters", rank::kCounters + 2};
// Between the GPU's queues and the cores.
constexpr CounterGroup kGpuCounters{"GPU counters", rank::kCpuCores - 1};
constexpr CounterGroup kCpuFrequencies{"CPU frequency", rank::kCpuCores + 1};

struct CounterName {
  uint32_t pid = 0;
  CounterGroup group = kPlainCounters;
  std::string_view name;
  std::string_view unit;
  int64_t order = 0;
  bool looks_back = false;
};

class CounterTracks {
 public:
  CounterTracks(StoreBuilder& builder, Roster& roster) : builder_(builder), roster_(roster) {}

  // Always a new one.
  TrackId add_track(const CounterName& counter);
  void add_sample(const CounterName& counter, int64_t time, double value);

  // These come from several sources.
  void add_cpu_frequency(uint32_t cpu, int64_t time, double hertz);
  void add_gpu_frequency(uint32_t gpu, int64_t time, double hertz);
  void add_gpu_memory(std::string_view event, int64_t time);

 private:
  StoreBuilder& builder_;
  Roster& roster_;
  std::unordered_map<uint64_t, TrackId> tracks_;
};

// "GPU" for the first, which is nearly always the only one, and "GPU 1" and so on for others.
std::string gpu_title(uint32_t gpu);

}  // namespace sightline::perfetto
