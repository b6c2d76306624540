#pragma once

#include "trace_analyzer/view_context.h"

class QWidget;

namespace sightline::analyzer {

QWidget* make_comparison_view(const ComparisonContext& context);

}  // namespace sightline::analyzer
