#pragma once

#include "trace_analyzer/view_context.h"

class QWidget;

namespace sightline::analyzer {

// Null unless the capture lists commands or holds images.
QWidget* make_frame_view(const ViewContext& context);

}  // namespace sightline::analyzer
