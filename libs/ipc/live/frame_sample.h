// One frame's live metrics, small enough to keep minutes of them.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "base/metrics.h"
#include "capture/timeline/verdict.h"

namespace sightline {

// The frames of one window, or of a device's submits where the window is 0.
struct SeriesKey {
  uint32_t device = 0;
  uint32_t window = 0;

  auto operator<=>(const SeriesKey&) const = default;
};

struct HeapSample {
  uint32_t heap = 0;
  bool device_local = false;
  double size_mib = 0;
  double allocated_mib = 0;
  // The driver's figures for the process.
  std::optional<double> used_mib;
  std::optional<double> budget_mib;

  bool operator==(const HeapSample&) const = default;
};

// Of one device. Frames share a list until it changes.
using SharedHeaps = std::shared_ptr<const std::vector<HeapSample>>;

// Something that can be charted: a metric, or one heap's part of kGpuMemory.
struct Channel {
  Metric metric = Metric::kFrameTime;
  std::optional<uint32_t> heap;

  bool operator==(const Channel&) const = default;
};

class FrameSample {
 public:
  // Values that no measurement could give count as not measured.
  FrameSample(uint64_t number, int64_t end_ns, const MetricValues& values, SharedHeaps heaps,
              Verdict verdict = Verdict::kUnknown);

  uint64_t number() const { return number_; }
  // CLOCK_MONOTONIC
  int64_t start_ns() const;
  int64_t end_ns() const { return end_ns_; }
  const std::vector<HeapSample>& heaps() const;
  Verdict verdict() const { return verdict_; }

  std::optional<double> value(Metric metric) const {
    const float stored = values_[static_cast<size_t>(metric)];
    return stored >= 0 ? std::optional<double>(stored) : std::nullopt;
  }
  std::optional<double> value(Channel channel) const {
    return channel.heap ? allocated_in(*channel.heap) : value(channel.metric);
  }

 private:
  std::optional<double> allocated_in(uint32_t heap) const;

  uint64_t number_;
  int64_t end_ns_;
  SharedHeaps heaps_;
  // Negative where absent.
  std::array<float, kMetricCount> values_{};
  Verdict verdict_;
};

}  // namespace sightline
