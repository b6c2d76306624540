#include "layer/tasks/task_sampler.h"

namespace sightline::layer {

std::unique_ptr<Sampler> make_task_sampler(CaptureDesk& /*desk*/) {
  return nullptr;
}

}  // namespace sightline::layer
