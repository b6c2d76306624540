#include "layer/counters/counters_module.h"

namespace sightline::layer {

std::unique_ptr<DeviceModule> plan_counters(DevicePlan& /*plan*/, const Options& /*options*/) {
  return nullptr;
}

}  // namespace sightline::layer
