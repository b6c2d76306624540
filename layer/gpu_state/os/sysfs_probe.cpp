#include "layer/gpu_state/os/sysfs_probe.h"

#include <cstring>

#include "base/os/file.h"
#include "base/text.h"
#include "capture/events/gpu_state/gpu_state_names.h"
#include "layer/gpu_state/os/drm_clients.h"
#include "layer/gpu_state/os/system_files.h"

namespace sightline::layer {
namespace {

class SysfsProbe : public GpuProbe {
 public:
  SysfsProbe(const std::string& root, const std::string& address, std::string_view driver)
      : driver_(driver), device_(pci_directory(root, address)), clients_(root, address) {
    // i915 has further monitors, with other names, for parts of the GPU.
    for (const std::string& name : os::list_directory(device_ + "/hwmon")) {
      const Result<std::string> label = os::read_file(concat(device_, "/hwmon/", name, "/name"));
      if (label && trimmed(*label) == driver) monitor_ = concat(device_, "/hwmon/", name, "/");
    }
  }

  std::string_view source() const final { return driver_; }

  GpuReading read(int64_t now_ns) final {
    GpuReading reading{now_ns};
    // First, because its rates are reckoned from `now_ns`.
    clients_.read(reading);
    read_device(reading);
    // These drivers write 0 for a clock that is asleep at that instant, and for a limit that is off.
    if (reading[GpuFigure::kClock].value == 0.0) reading[GpuFigure::kClock] = {};
    if (reading[GpuFigure::kPowerLimit].value == 0.0)
      reading.set(GpuFigure::kPowerLimit, Error{"it is turned off"});
    return reading;
  }

 protected:
  virtual void read_device(GpuReading& reading) = 0;

  const std::string& device() const { return device_; }
  Result<double> attribute(std::string_view name) const {
    return read_number_file(concat(device_, "/", name));
  }
  Result<double> sensor(std::string_view name, std::string_view otherwise = {}) const {
    if (monitor_.empty()) return Error{"the driver has no hwmon sensors for this GPU"};
    Result<double> first = read_number_file(concat(monitor_, name));
    if (first || otherwise.empty()) return first;
    const Result<double> second = read_number_file(concat(monitor_, otherwise));
    return second ? second : first;
  }

 private:
  std::string_view driver_;
  std::string device_;
  std::string monitor_;
  DrmClients clients_;
};

class AmdProbe final : public SysfsProbe {
 public:
  using SysfsProbe::SysfsProbe;

 private:
  void read_device(GpuReading& reading) override {
    reading.set(GpuFigure::kLoad, attribute("gpu_busy_percent"));
    reading.set(GpuFigure::kMemoryLoad, attribute("mem_busy_percent"));
    reading.set(GpuFigure::kClock, sensor("freq1_input"), 1e-6);
    reading.set(GpuFigure::kMemoryClock, sensor("freq2_input"), 1e-6);
    reading.set(GpuFigure::kPower, sensor("power1_average", "power1_input"), 1e-6);
    reading.set(GpuFigure::kPowerLimit, sensor("power1_cap"), 1e-6);
    reading.set(GpuFigure::kTemperature, sensor("temp1_input"), 1e-3);
    reading.set(GpuFigure::kMemoryUsed, attribute("mem_info_vram_used"), 1.0 / (1 << 20));
    reading.set(GpuFigure::kThrottles, throttles());
  }

  // From the table's field that means the same on every chip. The table begins with a 16-bit size and two
  // bytes of version.
  Result<double> throttles() const {
    const Result<std::string> table = os::read_file(device() + "/gpu_metrics");
    if (!table || table->size() < 4) return Error{"the driver gives no gpu_metrics for this GPU"};
    const int format = static_cast<uint8_t>((*table)[2]);
    const int content = static_cast<uint8_t>((*table)[3]);
    const size_t offset = format == 1 && content == 3                   ? 112
                          : format == 2 && content >= 2 && content <= 4 ? 120
                                                                        : 0;
    // A field that the firmware leaves out has all bits set.
    uint64_t bits = UINT64_MAX;
    if (offset != 0 && table->size() >= offset + sizeof bits)
      std::memcpy(&bits, table->data() + offset, sizeof bits);
    if (bits == UINT64_MAX)
      return Error{concat("Sightline finds no reasons in version ", format, ".", content, " of gpu_metrics")};
    constexpr uint64_t kHotSpot = uint64_t{1} << 36;
    if ((bits & kHotSpot) != 0 && is_hot_spot_cool()) bits &= ~kHotSpot;
    uint32_t reasons = 0;
    // Each has 16 bits.
    for (const Throttle reason : {Throttle::kPower, Throttle::kCurrent, Throttle::kHeat, Throttle::kOther}) {
      if ((bits & 0xFFFF) != 0) reasons |= throttle_bit(reason);
      bits >>= 16;
    }
    return reasons;
  }

  // Some firmware sets that reason at any temperature.
  bool is_hot_spot_cool() const {
    constexpr double kMarginMillidegrees = 15000;
    const Result<double> now = sensor("temp2_input");
    const Result<double> critical = sensor("temp2_crit");
    return now && critical && *now < *critical - kMarginMillidegrees;
  }
};

class IntelProbe final : public SysfsProbe {
 public:
  IntelProbe(const std::string& root, const std::string& address, std::string_view driver)
      : SysfsProbe(root, address, driver) {
    if (driver == gpu_state::kXe) return;
    std::string card = "drm/card0";
    for (const std::string& name : os::list_directory(device() + "/drm")) {
      if (name.starts_with("card")) card = "drm/" + name;
    }
    clock_ = card + "/gt_act_freq_mhz";
    throttled_ = card + "/gt/gt0/throttle_reason_status";
    reason_prefix_ = card + "/gt/gt0/throttle_reason_";
  }

 private:
  void read_device(GpuReading& reading) override {
    read_power(reading);
    for (const GpuFigure figure :
         {GpuFigure::kLoad, GpuFigure::kMemoryLoad, GpuFigure::kMemoryClock, GpuFigure::kMemoryUsed}) {
      reading.set(figure, Error{concat(source(), " has no figure for the whole GPU in sysfs")});
    }
    reading.set(GpuFigure::kClock, attribute(clock_));
    reading.set(GpuFigure::kPowerLimit, sensor("power1_max", "power2_max"), 1e-6);
    reading.set(GpuFigure::kTemperature, sensor(source() == gpu_state::kXe ? "temp2_input" : "temp1_input"),
                1e-3);
    reading.set(GpuFigure::kThrottles, throttles());
  }

  // From the card's energy in microjoules, or else the package's.
  void read_power(GpuReading& reading) {
    const Result<double> energy = sensor("energy1_input", "energy2_input");
    if (!energy) return reading.set(GpuFigure::kPower, energy);
    if (energy_ && *energy >= *energy_ && reading.time_ns > energy_ns_) {
      reading[GpuFigure::kPower] = {
          .value = 1e3 * (*energy - *energy_) / static_cast<double>(reading.time_ns - energy_ns_),
          .is_mean = true};
    }
    energy_ = *energy;
    energy_ns_ = reading.time_ns;
  }

  Result<double> throttles() const {
    constexpr std::pair<std::string_view, Throttle> kReasons[] = {
        {"pl1", Throttle::kPower},      {"pl2", Throttle::kPower},         {"pl4", Throttle::kCurrent},
        {"vr_tdc", Throttle::kCurrent}, {"thermal", Throttle::kHeat},      {"prochot", Throttle::kHeat},
        {"ratl", Throttle::kHeat},      {"vr_thermalert", Throttle::kHeat}};
    Result<double> any = attribute(throttled_);
    if (!any || *any == 0) return any;
    uint32_t reasons = 0;
    for (const auto& [name, reason] : kReasons) {
      if (const Result<double> set = attribute(concat(reason_prefix_, name)); set && *set != 0)
        reasons |= throttle_bit(reason);
    }
    return reasons != 0 ? reasons : throttle_bit(Throttle::kOther);
  }

  std::string clock_ = "tile0/gt0/freq0/act_freq";
  std::string throttled_ = "tile0/gt0/freq0/throttle/status";
  std::string reason_prefix_ = "tile0/gt0/freq0/throttle/reason_";
  std::optional<double> energy_;
  int64_t energy_ns_ = 0;
};

}  // namespace

std::unique_ptr<GpuProbe> open_sysfs_probe(const std::string& root, const std::string& pci_address) {
  const std::string driver = kernel_driver_of(root, pci_address);
  if (driver == gpu_state::kAmdgpu) return std::make_unique<AmdProbe>(root, pci_address, gpu_state::kAmdgpu);
  for (const std::string_view intel : {gpu_state::kI915, gpu_state::kXe}) {
    if (driver == intel) return std::make_unique<IntelProbe>(root, pci_address, intel);
  }
  return nullptr;
}

}  // namespace sightline::layer
