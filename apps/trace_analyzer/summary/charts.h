#pragma once

#include <functional>

#include "analysis/conclusions.h"

class QWidget;

namespace sightline::analyzer {

// The frames' time, divided by verdict.
QWidget* make_share_bar(const RunVerdict& run);
// A click on a bar chooses its longest frame, by its place.
QWidget* make_histogram_chart(const Histogram& histogram, const std::function<void(size_t frame)>& choose);

}  // namespace sightline::analyzer
