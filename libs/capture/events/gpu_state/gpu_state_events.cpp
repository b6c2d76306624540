#include "capture/events/gpu_state/gpu_state_events.h"

namespace sightline {

std::unique_ptr<EventReader> make_gpu_state_reader(EventContext& /*context*/) {
  return nullptr;
}

}  // namespace sightline
