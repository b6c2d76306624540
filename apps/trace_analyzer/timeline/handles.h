// The parts of the timeline that can be clicked or dragged, apart from slices.
#pragma once

#include <QRect>

#include "trace_analyzer/timeline/scene.h"

class QFontMetrics;

namespace sightline::analyzer {

struct Handle {
  enum class Kind : uint8_t {
    kNone,
    kRuler,
    kBookmark,
    kRangeStart,
    kRangeEnd,
    kColumnEdge,
    kFold,
    kPin,
    kHide,
    kName,
    kPlot,
  };

  Kind kind = Kind::kNone;
  // The line under the pointer, if any, and the bookmark's place in the scene's list.
  std::optional<NodeId> node;
  size_t bookmark = 0;
};

Handle handle_at(const Scene& scene, const QFontMetrics& metrics, QPoint position);

// `button` is kPin or kHide.
QRect button_rect(const Scene& scene, const Line& line, Handle::Kind button);
// The flag on the ruler. It ends where the next begins.
QRect bookmark_rect(const Scene& scene, const QFontMetrics& metrics, size_t index);

}  // namespace sightline::analyzer
