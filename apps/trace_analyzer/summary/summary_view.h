#pragma once

#include "trace_analyzer/view_context.h"

class QWidget;

namespace sightline::analyzer {

// The capture's conclusions, each with a way to its evidence on the timeline.
QWidget* make_summary_view(const ViewContext& context);

}  // namespace sightline::analyzer
