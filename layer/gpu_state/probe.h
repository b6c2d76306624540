// Reads one GPU's state from its driver. Any call may take long, so only the probe thread makes them.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace sightline::layer {

struct GpuIdentity {
  std::string name;
  uint32_t vendor = 0;
  bool is_software = false;
  // Such as "0000:03:00.0". Each is empty if the driver does not tell.
  std::string pci_address;
  // Such as "01234567-89ab-cdef-0123-456789abcdef".
  std::string uuid;
};

// In the order of their tracks. The units are %, MHz, W, °C and MiB.
enum class GpuFigure : uint8_t {
  kLoad,
  kMemoryLoad,
  kClock,
  kMemoryClock,
  kPower,
  kPowerLimit,
  kTemperature,
  kMemoryUsed,
  // A set of throttle_bit().
  kThrottles
};
constexpr size_t kGpuFigures = 9;

enum class Throttle : uint8_t { kPower, kCurrent, kHeat, kOther };
constexpr size_t kThrottleReasons = 4;

constexpr uint32_t throttle_bit(Throttle reason) {
  return 1U << static_cast<uint32_t>(reason);
}

struct GpuReading {
  struct Figure {
    std::optional<double> value;
    // Why there is none. Empty where there will be one soon, as for a rate at its first reading.
    std::string problem;
    // It is the mean since the previous reading.
    bool is_mean = false;
  };
  using Shares = std::vector<std::pair<std::string, double>>;

  Figure& operator[](GpuFigure which) { return figures[static_cast<size_t>(which)]; }
  const Figure& operator[](GpuFigure which) const { return figures[static_cast<size_t>(which)]; }
  void set(GpuFigure which, const Result<double>& value, double scale = 1) {
    (*this)[which] = value ? Figure{*value * scale} : Figure{std::nullopt, value.error().message};
  }

  int64_t time_ns = 0;
  std::array<Figure, kGpuFigures> figures;
  // This process's own: percent of each engine since the previous reading, and MiB in each kind of memory.
  Shares engine_loads;
  Shares resident_memory;
  std::string shares_problem;
};

class GpuProbe {
 public:
  virtual ~GpuProbe() = default;
  // One of the sources in gpu_state_names.h.
  virtual std::string_view source() const = 0;
  virtual GpuReading read(int64_t now_ns) = 0;
};

using OpenedProbe = Result<std::unique_ptr<GpuProbe>>;

}  // namespace sightline::layer
