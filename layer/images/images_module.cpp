#include "layer/images/images_module.h"

namespace sightline::layer {

std::unique_ptr<DeviceModule> plan_images(DevicePlan& /*plan*/, const Options& /*options*/) {
  return nullptr;
}

}  // namespace sightline::layer
