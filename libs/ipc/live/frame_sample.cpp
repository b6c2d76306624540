#include "ipc/live/frame_sample.h"

#include <cmath>

#include "base/os/clock.h"

namespace sightline {

FrameSample::FrameSample(uint64_t number, int64_t end_ns, const MetricValues& values, SharedHeaps heaps,
                         Verdict verdict)
    : number_(number), end_ns_(end_ns), heaps_(std::move(heaps)), verdict_(verdict) {
  constexpr double kLargestValue = 1e10;
  for (size_t i = 0; i < kMetricCount; ++i) {
    const double value = values[static_cast<Metric>(i)].value_or(-1);
    values_[i] = value >= 0 && value < kLargestValue ? static_cast<float>(value) : -1;
  }
}

int64_t FrameSample::start_ns() const {
  return end_ns_ - std::llround(value(Metric::kFrameTime).value_or(0) * os::kMillisecond);
}

const std::vector<HeapSample>& FrameSample::heaps() const {
  static const std::vector<HeapSample> none;
  return heaps_ ? *heaps_ : none;
}

std::optional<double> FrameSample::allocated_in(uint32_t heap) const {
  for (const HeapSample& sample : heaps()) {
    if (sample.heap == heap) return sample.allocated_mib;
  }
  return std::nullopt;
}

}  // namespace sightline
