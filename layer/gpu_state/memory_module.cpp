#include "layer/gpu_state/memory_module.h"

namespace sightline::layer {

std::unique_ptr<DeviceModule> plan_memory(DevicePlan& /*plan*/, const Options& /*options*/) {
  return nullptr;
}

}  // namespace sightline::layer
