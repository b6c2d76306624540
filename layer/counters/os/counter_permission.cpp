#include "layer/counters/os/counter_permission.h"

#include "base/text.h"
#include "layer/gpu_state/os/system_files.h"

namespace sightline::layer {

std::string how_to_unlock_counters(const GpuIdentity& gpu) {
  constexpr uint32_t kIntelVendor = 0x8086;
  constexpr std::pair<std::string_view, std::string_view> kSettings[] = {{"i915", "perf_stream_paranoid"},
                                                                         {"xe", "observation_paranoid"}};
  if (gpu.vendor != kIntelVendor) return {};
  const std::string root = gpu_system_root();
  // Both modules can be loaded at once. A module's setting exists only while it is.
  const std::string driver = kernel_driver_of(root, gpu.pci_address);
  for (const auto& [module, setting] : kSettings) {
    if (!driver.empty() && driver != module) continue;
    const Result<double> paranoid = read_number_file(concat(root, "/proc/sys/dev/", module, "/", setting));
    if (!paranoid || *paranoid == 0) continue;
    return concat("The ", module, " module keeps them from ordinary users; `sudo sysctl dev.", module, ".",
                  setting, "=0` unlocks them.");
  }
  return {};
}

}  // namespace sightline::layer
