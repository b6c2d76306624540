#pragma once

#include "layer/device_module.h"

namespace sightline::layer {

std::unique_ptr<DeviceModule> plan_pipelines(DevicePlan& plan, const Options& options);

}  // namespace sightline::layer
