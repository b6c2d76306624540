#pragma once

#include <optional>
#include <span>
#include <vector>

#include "trace_analyzer/model/slice_summary.h"
#include "trace_analyzer/model/track_tree.h"
#include "trace_analyzer/model/view_state.h"

namespace sightline::analyzer {

// One horizontal band of the timeline: a heading or a track.
struct Line {
  NodeId node = 0;
  int top = 0;
  int height = 0;
  int indent = 0;
  bool pinned = false;
  bool foldable = false;
  bool collapsed = false;
  // A track's rows from top to bottom. Folded, it keeps the first.
  std::vector<uint32_t> rows;
  // The tracks that are folded into a heading, those with the most slices first.
  std::vector<TrackId> folded;

  int bottom() const { return top + height; }
};

// Stacks the pinned tracks and then the tree. Rows, tracks and headings with nothing to show are left out.
class TrackLayout {
 public:
  TrackLayout() = default;
  TrackLayout(const Store& store, const TrackTree& tree, const TrackArrangement& arrangement,
              const SliceSummary& shown, int row_height);

  int height() const { return lines_.empty() ? 0 : lines_.back().bottom(); }
  std::span<const Line> lines() const { return lines_; }
  // Those that touch [top, bottom).
  std::span<const Line> lines_between(int top, int bottom) const;
  // The node's own line, or else the heading that it is folded into. Null if it is not shown.
  const Line* line_of(NodeId node) const;
  // In ascending order. It goes by the arrangement alone, whatever the categories.
  const std::vector<TrackId>& shown_tracks() const { return shown_tracks_; }

 private:
  class Builder;

  std::vector<Line> lines_;
  std::vector<std::optional<uint32_t>> node_lines_;
  std::vector<TrackId> shown_tracks_;
};

}  // namespace sightline::analyzer
