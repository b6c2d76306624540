#pragma once

#include "trace_analyzer/view_context.h"

class QWidget;

namespace sightline::analyzer {

// Null unless the capture has several frames.
QWidget* make_stream_view(const ViewContext& context);

}  // namespace sightline::analyzer
