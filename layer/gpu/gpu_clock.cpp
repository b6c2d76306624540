#include "layer/gpu/gpu_clock.h"

#include "base/os/clock.h"
#include "layer/device.h"

namespace sightline::layer {

TickUnwrapper::TickUnwrapper(uint32_t valid_bits, double ns_per_tick)
    : mask_(valid_bits >= 64 ? UINT64_MAX : (uint64_t{1} << valid_bits) - 1), ns_per_tick_(ns_per_tick) {}

uint64_t TickUnwrapper::unwrap(uint64_t raw, int64_t monotonic_ns) {
  // So wide a counter does not wrap in a machine's life.
  if (mask_ >> 60 != 0) return raw & mask_;
  // The first value starts one wrap up, so that a slightly earlier one is not negative.
  uint64_t ticks = (raw & mask_) + mask_ + 1;
  if (reference_) {
    const auto elapsed =
        static_cast<int64_t>(static_cast<double>(monotonic_ns - reference_ns_) / ns_per_tick_);
    const uint64_t earliest = *reference_ + static_cast<uint64_t>(elapsed) - mask_ / 2;
    ticks = earliest + distance(earliest, raw);
  }
  reference_ = ticks;
  reference_ns_ = monotonic_ns;
  return ticks;
}

std::optional<meta::GpuClockSample> calibrate(const Device& device) {
  constexpr int kAttempts = 3;
  constexpr uint64_t kGoodDeviation = 10'000;
  constexpr uint64_t kLargestDeviation = 1'000'000;
  if (!device.capabilities.can_calibrate || device.next.vkGetCalibratedTimestampsEXT == nullptr)
    return std::nullopt;
  const VkCalibratedTimestampInfoEXT domains[] = {
      {VK_STRUCTURE_TYPE_CALIBRATED_TIMESTAMP_INFO_EXT, nullptr, VK_TIME_DOMAIN_DEVICE_EXT},
      {VK_STRUCTURE_TYPE_CALIBRATED_TIMESTAMP_INFO_EXT, nullptr, VK_TIME_DOMAIN_CLOCK_MONOTONIC_EXT}};
  const bool reads_both = device.capabilities.calibrates_monotonic;
  std::optional<meta::GpuClockSample> best;
  for (int attempt = 0; attempt < kAttempts && (!best || best->deviation_ns > kGoodDeviation); ++attempt) {
    uint64_t values[2] = {};
    uint64_t deviation = 0;
    const int64_t before = os::monotonic_ns();
    if (device.next.vkGetCalibratedTimestampsEXT(device.handle, reads_both ? 2 : 1, domains, values,
                                                 &deviation) != VK_SUCCESS) {
      break;
    }
    const int64_t half_width = (os::monotonic_ns() - before) / 2;
    if (!reads_both) deviation = std::max(deviation, static_cast<uint64_t>(half_width));
    if (deviation > (best ? best->deviation_ns : kLargestDeviation)) continue;
    best = {device.id, values[0], reads_both ? static_cast<int64_t>(values[1]) : before + half_width,
            deviation};
  }
  return best;
}

}  // namespace sightline::layer
