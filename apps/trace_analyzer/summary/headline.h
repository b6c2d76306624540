#pragma once

#include "trace_analyzer/view_context.h"

class QWidget;

namespace sightline::analyzer {

// The conclusion in one line, in sight from every view. A click leads to the summary.
QWidget* make_headline(const ViewContext& context);

}  // namespace sightline::analyzer
