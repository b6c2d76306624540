#include "layer/pipelines/pipelines_module.h"

namespace sightline::layer {

std::unique_ptr<DeviceModule> plan_pipelines(DevicePlan& /*plan*/, const Options& /*options*/) {
  return nullptr;
}

}  // namespace sightline::layer
