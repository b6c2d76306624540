#pragma once

#include "trace_analyzer/timeline/scene.h"

class QWidget;

namespace sightline::analyzer {

// Paints the whole timeline. Call it from the widget's paint event.
void paint_scene(QWidget& widget, const Scene& scene);

// What a heading, or the first row of a track, is called.
std::string title_of(const Store& store, const Line& line);

}  // namespace sightline::analyzer
