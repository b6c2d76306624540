#pragma once

#include <atomic>

#include "layer/service/sampler.h"

namespace sightline::layer {

// As Mark::busiest_thread has it.
inline constinit std::atomic<uint32_t> g_busiest_thread{0};

// Null if the launch turns it off.
std::unique_ptr<Sampler> make_cpu_sampler(const Options& options, DeviceList& devices);

}  // namespace sightline::layer
