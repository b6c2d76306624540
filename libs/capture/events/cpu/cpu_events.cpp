#include "capture/events/cpu/cpu_events.h"

namespace sightline {

std::unique_ptr<EventReader> make_cpu_reader(EventContext& /*context*/) {
  return nullptr;
}

}  // namespace sightline
