#pragma once

#include "capture/timeline/event_reader.h"

namespace sightline {

std::unique_ptr<EventReader> make_cpu_reader(EventContext& context);

}  // namespace sightline
