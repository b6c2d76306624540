#pragma once

#include "capture/timeline/timeline_sink.h"
#include "ui/theme.h"

namespace sightline::analyzer {

// The kind of work that decides a slice's colour.
ui::Work work_of(const SliceName& name);

}  // namespace sightline::analyzer
