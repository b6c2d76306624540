// The live metrics, by the names that triggers, the HUD, `watch` and the monitor share.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace sightline {

enum class Metric : uint8_t {
  kFrameTime,
  kFps,
  kCpuBusy,
  kGpuBusy,
  kWait,
  kDraws,
  kDispatches,
  kSubmits,
  kPipelines,
  kCompileTime,
  kGpuMemory,
  kProcessCpu,
  kProcessMemory,
  kDisplayWait,
  kSleep,
  kGpuLatency,
  kGpuFps,
  kRefreshRate,
  kSystemCpu,
  kBusiestThread,
  kGpuLoad,
  kGpuClock,
  kGpuMemoryClock,
  kGpuPower,
  kGpuTemperature,
  kGpuThrottled,
  kGpuBudget,
};
constexpr size_t kMetricCount = 27;

struct MetricSpec {
  Metric metric;
  std::string_view name;
  std::string_view label;
  // Empty for a count.
  std::string_view unit;
  int decimals;
  std::string_view description;
};

// In the order of the enum.
std::span<const MetricSpec> metric_specs();
const MetricSpec& spec_of(Metric metric);
std::optional<Metric> find_metric(std::string_view name);

// One frame's values. Those that were not measured are absent.
class MetricValues {
 public:
  std::optional<double>& operator[](Metric metric) { return values_[static_cast<size_t>(metric)]; }
  const std::optional<double>& operator[](Metric metric) const {
    return values_[static_cast<size_t>(metric)];
  }

 private:
  std::array<std::optional<double>, kMetricCount> values_;
};

}  // namespace sightline
