#pragma once

#include "trace_analyzer/timeline/canvas.h"
#include "trace_analyzer/timeline/scene.h"
#include "trace_analyzer/timeline/slice_style.h"

namespace sightline::analyzer {

// The frames' verdicts, below the ruler. `window` is as wide as the plot in the screen's own pixels.
void paint_verdict_band(Canvas& canvas, const SlicePalette& palette, const Scene& scene,
                        const TimeWindow& window);

}  // namespace sightline::analyzer
