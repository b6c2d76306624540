#pragma once

#include <string>

#include "trace_analyzer/timeline/handles.h"

namespace sightline::analyzer {

// Plain text; empty where there is nothing to say.
std::string tooltip_at(const Scene& scene, const Handle& handle, QPoint position);

}  // namespace sightline::analyzer
