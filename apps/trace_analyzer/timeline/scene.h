#pragma once

#include <QRect>
#include <optional>

#include "trace_analyzer/model/document.h"
#include "trace_analyzer/model/slice_layout.h"
#include "trace_analyzer/model/track_layout.h"

namespace sightline::analyzer {

// All that decides what the timeline looks like: Timeline changes it, and the painters read it. Positions are
// in the viewport's coordinates.
struct Scene {
  Scene(DocumentPtr opened, int height_of_row);

  const Store& store() const { return document->store; }
  const Track& track_of(const Line& line) const { return store().tracks()[tree[line.node].track]; }

  // A row of times, one for bookmarks and the range's length, and the band of verdicts.
  int ruler_height() const { return 2 * row_height - 2 + band_height; }
  int flag_height() const { return row_height - 3; }
  QRect band() const { return {0, ruler_height() - band_height, size.width(), band_height}; }
  QRect body() const { return {0, ruler_height(), size.width(), size.height() - ruler_height()}; }
  QRect plot() const { return body().adjusted(name_width, 0, 0, 0); }
  // Pinned tracks stay in place, as many as fit in half of the height.
  int sticky_height() const;
  int most_scroll() const;

  int top_of(const Line& line) const;
  // The part of the body in which the line can be seen.
  QRect area_of(const Line& line) const;
  std::vector<const Line*> visible_lines() const;
  const Line* line_at(int y) const;
  // The top of the line's nth row.
  int row_top(const Line& line, size_t n) const {
    return top_of(line) + 1 + static_cast<int>(n) * row_height;
  }

  // Far-off times are brought near enough for QPainter.
  double x_of(int64_t time) const;
  int64_t time_at(double x) const;
  const Line* line_of(SliceRef slice) const { return layout.line_of(tree.node_of(slice.track)); }
  // False if the slice is hidden or folded away.
  bool shows(SliceRef slice) const;
  // On the line that it is folded into, if it is. Empty if it is hidden.
  QRectF rect_of(SliceRef slice) const;
  std::optional<SliceRef> slice_at(QPoint position) const;

  DocumentPtr document;
  TrackTree tree;
  TrackArrangement arrangement;
  TrackLayout layout;
  TimeWindow window;
  // The slices that the category filter lets through, and those of them that a search found, if one is on.
  SliceSummaryPtr shown = std::make_shared<SliceSummary>();
  SliceSummaryPtr marks;

  QSize size;
  int row_height;
  // 0 if no frame has a verdict.
  int band_height;
  int name_width = 0;
  int scroll = 0;

  std::optional<SliceRef> selected;
  // The arrows that lead to and from the selected slice.
  std::vector<Flow> chain;
  bool shows_all_arrows = false;
  std::optional<Interval> range;
  // The track or heading that commands act on.
  std::optional<NodeId> current;
  std::vector<Bookmark> bookmarks;
};

}  // namespace sightline::analyzer
