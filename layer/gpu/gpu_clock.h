#pragma once

#include <cstdint>
#include <optional>

#include "capture/metadata.wire.h"

namespace sightline::layer {

struct Device;

// Undoes the wrap-around of a device's timestamps, which can have as few as 36 bits.
class TickUnwrapper {
 public:
  TickUnwrapper(uint32_t valid_bits, double ns_per_tick);

  uint64_t distance(uint64_t from, uint64_t to) const { return (to - from) & mask_; }
  // Nothing longer can be measured.
  double wrap_ns() const { return static_cast<double>(mask_) * ns_per_tick_; }
  // `raw` was taken at about `monotonic_ns`: within half a wrap, which is half a minute or more.
  uint64_t unwrap(uint64_t raw, int64_t monotonic_ns);

 private:
  uint64_t mask_;
  double ns_per_tick_;
  std::optional<uint64_t> reference_;
  int64_t reference_ns_ = 0;
};

// Reads the GPU's clock and the CPU's together, with raw GPU ticks. Nothing if the driver cannot, or is too
// unsure for the sample to be of use. Any thread may call it.
std::optional<meta::GpuClockSample> calibrate(const Device& device);

}  // namespace sightline::layer
