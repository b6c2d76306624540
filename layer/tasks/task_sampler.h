// The service thread's share of the program's tasks: it writes down those that are still open and the
// counters' values, and starts the captures that the program asks for.
#pragma once

#include "layer/service/sampler.h"

namespace sightline::layer {

class CaptureDesk;

std::unique_ptr<Sampler> make_task_sampler(CaptureDesk& desk);

}  // namespace sightline::layer
