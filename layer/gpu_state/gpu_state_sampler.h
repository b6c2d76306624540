#pragma once

#include <memory>

#include "layer/service/sampler.h"

namespace sightline::layer {

// Null if the launch turns it off.
std::unique_ptr<Sampler> make_gpu_state_sampler(const Options& options, DeviceList& devices);

}  // namespace sightline::layer
