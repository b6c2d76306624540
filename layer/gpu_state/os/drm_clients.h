// What this process uses of one GPU, from the DRM usage statistics in its descriptors' fdinfo.
#pragma once

#include <map>

#include "layer/gpu_state/probe.h"

namespace sightline::layer {

class DrmClients {
 public:
  DrmClients(std::string root, std::string pci_address)
      : root_(std::move(root)), pci_address_(std::move(pci_address)) {}

  // Fills in the process's shares.
  void read(GpuReading& reading);

 private:
  // In nanoseconds, or where the driver gives a total, in its cycles.
  struct Progress {
    uint64_t busy;
    uint64_t elapsed;
  };
  // By client and engine.
  using Engines = std::map<std::pair<std::string, std::string>, Progress>;

  void find_descriptors();

  std::string root_;
  std::string pci_address_;
  std::vector<std::string> descriptors_;
  std::optional<int64_t> searched_ns_;
  Engines engines_;
};

}  // namespace sightline::layer
