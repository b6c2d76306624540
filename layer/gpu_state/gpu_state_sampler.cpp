#include "layer/gpu_state/gpu_state_sampler.h"

namespace sightline::layer {

std::unique_ptr<Sampler> make_gpu_state_sampler(const Options& /*options*/, DeviceList& /*devices*/) {
  return nullptr;
}

}  // namespace sightline::layer
