#include "layer/gpu_state/os/nvml_probe.h"

#include <atomic>
#include <cstdlib>

#include "base/os/clock.h"
#include "base/os/process.h"
#include "base/text.h"
#include "capture/events/gpu_state/gpu_state_names.h"
#include "layer/os/library_symbol.h"

namespace sightline::layer {
namespace nvml {
namespace {

// The few parts of NVIDIA's interface that we use, declared here so that building needs no SDK.
constexpr const char* kLibrary = "libnvidia-ml.so.1";
using Gpu = void*;
using Code = int;
constexpr Code kSuccess = 0;
constexpr Code kFunctionNotFound = 13;
constexpr int kGraphicsClock = 0;
constexpr int kMemoryClock = 2;
constexpr int kDieSensor = 0;

struct Utilization {
  unsigned gpu;
  unsigned memory;
};
struct Memory {
  uint64_t total;
  uint64_t free;
  uint64_t used;
};

// The other reasons, such as an idle GPU or a clock that the user has set, are no throttling.
uint32_t throttles_of(uint64_t reasons) {
  constexpr uint64_t kPowerCapOrBrake = 0x04 | 0x80;
  constexpr uint64_t kThermalSlowdown = 0x20 | 0x40;
  constexpr uint64_t kHardwareSlowdown = 0x08;
  const uint32_t known = ((reasons & kPowerCapOrBrake) != 0 ? throttle_bit(Throttle::kPower) : 0) |
                         ((reasons & kThermalSlowdown) != 0 ? throttle_bit(Throttle::kHeat) : 0);
  return known == 0 && (reasons & kHardwareSlowdown) != 0 ? throttle_bit(Throttle::kOther) : known;
}

// The process that loaded the library. A forked child has its state, and perhaps its locks, but not its
// threads.
constinit std::atomic<uint32_t> g_owner{0};
constinit std::atomic<bool> g_exiting{false};
constinit std::atomic<uint32_t> g_calls_under_way{0};

// The library came later than the layer's exit handler, so its own destructors run earlier. This runs before
// them.
void stop_calls_at_exit() {
  if (g_owner != os::process_id()) return;
  g_exiting = true;
  const int64_t deadline = os::monotonic_ns() + 2 * os::kSecond;
  while (g_calls_under_way != 0 && os::monotonic_ns() < deadline) os::sleep_ns(os::kMillisecond);
}

template <class... Parameters>
struct Call {
  explicit Call(const char* name, const char* older_name = nullptr)
      : function(find_symbol<Code(Parameters...)>(kLibrary, name)) {
    if (function == nullptr && older_name != nullptr)
      function = find_symbol<Code(Parameters...)>(kLibrary, older_name);
  }
  Code operator()(Parameters... arguments) const {
    ++g_calls_under_way;
    const Code code = function == nullptr || g_exiting ? kFunctionNotFound : function(arguments...);
    --g_calls_under_way;
    return code;
  }

  Code (*function)(Parameters...);
};

class Probe final : public GpuProbe {
 public:
  ~Probe() override {
    if (initialized_) shut_down_();
  }

  Status open(const GpuIdentity& identity) {
    if (initialize_.function == nullptr)
      return Error{concat(kLibrary, " cannot be loaded; it comes with NVIDIA's driver, as nvidia-smi does")};
    if (g_owner.exchange(os::process_id()) == 0) std::atexit(stop_calls_at_exit);
    Code code = initialize_();
    if (code != kSuccess) return explain(code);
    initialized_ = true;
    code = kFunctionNotFound;
    if (!identity.pci_address.empty()) code = by_address_(identity.pci_address.c_str(), &gpu_);
    if (code != kSuccess && !identity.uuid.empty())
      code = by_uuid_(concat("GPU-", identity.uuid).c_str(), &gpu_);
    if (code != kSuccess) return Error{"NVML knows no GPU with this one's PCI address or UUID"};
    return {};
  }

  std::string_view source() const override { return gpu_state::kNvml; }

  GpuReading read(int64_t now_ns) override {
    GpuReading reading{now_ns};
    // Each figure is taken after its call, which the order of a function's arguments would not promise.
    const auto take = [&](GpuFigure figure, Code code, const auto& value, double scale = 1) {
      reading.set(figure, code == kSuccess ? Result<double>(static_cast<double>(value)) : explain(code),
                  scale);
    };
    unsigned number = 0;
    take(GpuFigure::kClock, clock_(gpu_, kGraphicsClock, &number), number);
    take(GpuFigure::kMemoryClock, clock_(gpu_, kMemoryClock, &number), number);
    take(GpuFigure::kPower, power_(gpu_, &number), number, 1e-3);
    take(GpuFigure::kPowerLimit, power_limit_(gpu_, &number), number, 1e-3);
    take(GpuFigure::kTemperature, temperature_(gpu_, kDieSensor, &number), number);
    Utilization use{};
    const Code use_code = utilization_(gpu_, &use);
    take(GpuFigure::kLoad, use_code, use.gpu);
    take(GpuFigure::kMemoryLoad, use_code, use.memory);
    Memory memory{};
    take(GpuFigure::kMemoryUsed, memory_(gpu_, &memory), memory.used, 1.0 / (1 << 20));
    uint64_t reasons = 0;
    const Code reasons_code = reasons_(gpu_, &reasons);
    take(GpuFigure::kThrottles, reasons_code, throttles_of(reasons));
    // What our own exit handler refused says nothing about the GPU.
    return g_exiting ? GpuReading{now_ns} : reading;
  }

 private:
  Error explain(Code code) const {
    const char* text = error_text_ != nullptr && !g_exiting ? error_text_(code) : nullptr;
    return {text != nullptr ? concat("NVML says \"", text, "\"") : concat("NVML gives error ", code)};
  }

  // Not nvmlInitWithFlags with NO_ATTACH, after which a real driver finds no GPU.
  const Call<> initialize_{"nvmlInit_v2"};
  const Call<> shut_down_{"nvmlShutdown"};
  const Call<const char*, Gpu*> by_address_{"nvmlDeviceGetHandleByPciBusId_v2"};
  const Call<const char*, Gpu*> by_uuid_{"nvmlDeviceGetHandleByUUID"};
  const Call<Gpu, Utilization*> utilization_{"nvmlDeviceGetUtilizationRates"};
  const Call<Gpu, int, unsigned*> clock_{"nvmlDeviceGetClockInfo"};
  const Call<Gpu, unsigned*> power_{"nvmlDeviceGetPowerUsage"};
  const Call<Gpu, unsigned*> power_limit_{"nvmlDeviceGetEnforcedPowerLimit"};
  const Call<Gpu, int, unsigned*> temperature_{"nvmlDeviceGetTemperature"};
  const Call<Gpu, Memory*> memory_{"nvmlDeviceGetMemoryInfo"};
  const Call<Gpu, uint64_t*> reasons_{"nvmlDeviceGetCurrentClocksEventReasons",
                                      "nvmlDeviceGetCurrentClocksThrottleReasons"};
  const char* (*const error_text_)(Code) = find_symbol<const char*(Code)>(kLibrary, "nvmlErrorString");
  bool initialized_ = false;
  Gpu gpu_ = nullptr;
};

}  // namespace
}  // namespace nvml

OpenedProbe open_nvml_probe(const GpuIdentity& gpu) {
  if (const uint32_t owner = nvml::g_owner; owner != 0 && owner != os::process_id())
    return Error{"NVML is not safe in a process that was forked from one that used it"};
  auto probe = std::make_unique<nvml::Probe>();
  if (const Status opened = probe->open(gpu); !opened) return opened.error();
  return std::unique_ptr<GpuProbe>(std::move(probe));
}

}  // namespace sightline::layer
