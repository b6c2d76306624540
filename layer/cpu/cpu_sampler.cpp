#include "layer/cpu/cpu_sampler.h"

namespace sightline::layer {

std::unique_ptr<Sampler> make_cpu_sampler(const Options& /*options*/, DeviceList& /*devices*/) {
  return nullptr;
}

}  // namespace sightline::layer
