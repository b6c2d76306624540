#pragma once

#include <QRect>
#include <optional>

#include "trace_analyzer/model/document.h"
#include "trace_analyzer/model/time_window.h"
#include "trace_analyzer/model/track_layout.h"

namespace sightline::analyzer {

// The column of track names. The frame strip has one as wide, so the two line up.
constexpr int kNameColumnWidth = 168;

// All that decides what the timeline looks like: the view changes it, and the painter reads it.
struct Scene {
  Scene(DocumentPtr shown, int line_height);

  int ruler_height() const { return layout.line_height(); }
  // In the widget's coordinates.
  int top_of(const Line& line) const { return ruler_height() + line.top - scroll; }
  const Line* line_at(int y) const;
  // Far-off times are brought near enough for QPainter.
  double x_of(int64_t time) const;
  QRectF rect_of(SliceRef slice) const;

  DocumentPtr document;
  TimeWindow window;
  TrackLayout layout;
  int scroll = 0;
  std::optional<SliceRef> selected;
  std::optional<SliceRef> hovered;
  std::optional<Interval> measured;
};

}  // namespace sightline::analyzer
