#pragma once

#include <span>

#include "trace_analyzer/timeline/canvas.h"
#include "trace_analyzer/timeline/scene.h"
#include "trace_analyzer/timeline/slice_style.h"

namespace sightline::analyzer {

// `window` is the scene's, in the screen's own pixels. `background` is one line of the empty plot.
void paint_counter(Canvas& canvas, const SlicePalette& palette, const Scene& scene, const Line& line,
                   const TimeWindow& window, std::span<const QRgb> background);

// Where a value lies on a counter's line, in the viewport's coordinates.
double y_of_value(const Scene& scene, const Line& line, const ValueRange& scale, double value);

}  // namespace sightline::analyzer
