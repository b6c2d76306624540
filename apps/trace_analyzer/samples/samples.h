#pragma once

#include "trace_analyzer/view_context.h"

class QWidget;

namespace sightline::analyzer {

// For the tables below the timeline. Null unless the capture has sampled call stacks.
QWidget* make_samples_panel(const ViewContext& context);

}  // namespace sightline::analyzer
