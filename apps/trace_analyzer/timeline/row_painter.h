#pragma once

#include "trace_analyzer/timeline/scene.h"

class QPainter;

namespace sightline::analyzer {

// Paints the slices of the line's row.
void paint_row(QPainter& painter, const Scene& scene, const Line& line);

}  // namespace sightline::analyzer
