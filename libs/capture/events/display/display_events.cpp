#include "capture/events/display/display_events.h"

namespace sightline {

std::unique_ptr<EventReader> make_display_reader(EventContext& /*context*/) {
  return nullptr;
}

}  // namespace sightline
