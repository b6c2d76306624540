#include "capture/events/pipelines/pipeline_events.h"

namespace sightline {

std::unique_ptr<EventReader> make_pipeline_reader(EventContext& /*context*/) {
  return nullptr;
}

}  // namespace sightline
