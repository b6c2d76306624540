#pragma once

#include "trace_analyzer/timeline/canvas.h"
#include "trace_analyzer/timeline/scene.h"
#include "trace_analyzer/timeline/slice_style.h"

namespace sightline::analyzer {

// Paints the ruler, the names and the tracks: all that does not follow the pointer.
void paint_scene(Canvas& canvas, SlicePalette& palette, const Scene& scene);

// Where a line's title starts. Its fold mark is to the left of that.
int title_left(const Line& line);

}  // namespace sightline::analyzer
