#include "capture/events/tasks/task_events.h"

namespace sightline {

std::unique_ptr<EventReader> make_task_reader(EventContext& /*context*/) {
  return nullptr;
}

}  // namespace sightline
