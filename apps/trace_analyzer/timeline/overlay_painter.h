#pragma once

#include <optional>

#include "trace_analyzer/timeline/scene.h"

class QPainter;
class QPalette;

namespace sightline::analyzer {

struct PointerState {
  // Absent while the pointer is elsewhere.
  std::optional<QPoint> position;
  bool dragging = false;
  // Where the track that is being dragged would land.
  std::optional<int> drop_y;
};

// Paints over the scene's picture: the selection, arrows, the range, bookmarks, and what follows the pointer.
void paint_overlay(QPainter& painter, const QPalette& palette, const Scene& scene,
                   const PointerState& pointer);

}  // namespace sightline::analyzer
