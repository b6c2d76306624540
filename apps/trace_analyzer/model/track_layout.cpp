#include "trace_analyzer/model/track_layout.h"

#include <algorithm>

#include "trace_analyzer/model/track_arrangement.h"

namespace sightline::analyzer {

class TrackLayout::Builder {
 public:
  Builder(TrackLayout& layout, const Store& store, const TrackTree& tree, const TrackArrangement& arrangement,
          const SliceSummary& shown, int row_height)
      : layout_(layout),
        store_(store),
        tree_(tree),
        arrangement_(arrangement),
        shown_(shown),
        row_height_(row_height),
        in_tree_(tree.size()) {}

  void build() {
    layout_.node_lines_.resize(tree_.size());
    for (const NodeId node : pinned_nodes(tree_, arrangement_)) {
      layout_.shown_tracks_.push_back(tree_[node].track);
      add_track(node, 0).pinned = true;
    }
    choose(TrackTree::kRoot);
    add_children(TrackTree::kRoot, 0);
    std::sort(layout_.shown_tracks_.begin(), layout_.shown_tracks_.end());
  }

 private:
  // Between one track's rows and the next track's.
  static constexpr int kGap = 3;

  bool is_counter(TrackId track) const { return store_.tracks()[track].info.kind == TrackKind::kCounter; }

  std::vector<uint32_t> rows_of(TrackId track) const {
    std::vector<uint32_t> rows;
    for (uint32_t row = 0; row < store_.tracks()[track].rows.size(); ++row) {
      if (shown_.may_hold(track, row)) rows.push_back(row);
    }
    return rows;
  }

  bool choose(NodeId id) {
    const TrackNode& node = tree_[id];
    if (layout_.node_lines_[id] || (id != TrackTree::kRoot && arrangement_.hidden.contains(node.key)))
      return false;
    if (node.is_track() && passes_filter(tree_, id, arrangement_.filter)) {
      layout_.shown_tracks_.push_back(node.track);
      in_tree_[id] = is_counter(node.track) || !rows_of(node.track).empty();
    }
    for (const NodeId child : node.children) {
      if (choose(child)) in_tree_[id] = true;
    }
    return in_tree_[id];
  }

  Line& add_line(NodeId node, int indent) {
    Line line;
    line.node = node;
    line.top = layout_.height();
    line.indent = indent;
    line.collapsed = is_collapsed(tree_[node], arrangement_);
    layout_.node_lines_[node] = static_cast<uint32_t>(layout_.lines_.size());
    return layout_.lines_.emplace_back(std::move(line));
  }

  Line& add_track(NodeId node, int indent) {
    const TrackId track = tree_[node].track;
    Line& line = add_line(node, indent);
    line.rows = rows_of(track);
    line.foldable = is_counter(track) || line.rows.size() > 1;
    line.collapsed = line.collapsed && line.foldable;
    if (line.collapsed && !line.rows.empty()) line.rows.resize(1);
    const size_t least = is_counter(track) && !line.collapsed ? 2 : 1;
    line.height = static_cast<int>(std::max(least, line.rows.size())) * row_height_ + kGap;
    return line;
  }

  void add_children(NodeId parent, int indent) {
    for (const NodeId node : ordered_children(tree_, arrangement_, parent)) {
      if (!in_tree_[node]) continue;
      if (tree_[node].is_track()) {
        add_track(node, indent);
        continue;
      }
      Line& heading = add_line(node, indent);
      heading.height = row_height_ + kGap;
      heading.foldable = true;
      if (!heading.collapsed) {
        add_children(node, indent + 1);
        continue;
      }
      fold_into(heading, node);
      std::stable_sort(heading.folded.begin(), heading.folded.end(), [&](TrackId a, TrackId b) {
        return tree_[tree_.node_of(a)].slices > tree_[tree_.node_of(b)].slices;
      });
    }
  }

  void fold_into(Line& heading, NodeId node) {
    if (!in_tree_[node]) return;
    layout_.node_lines_[node] = layout_.node_lines_[heading.node];
    if (tree_[node].is_track()) heading.folded.push_back(tree_[node].track);
    for (const NodeId child : tree_[node].children) fold_into(heading, child);
  }

  TrackLayout& layout_;
  const Store& store_;
  const TrackTree& tree_;
  const TrackArrangement& arrangement_;
  const SliceSummary& shown_;
  int row_height_;
  // Whether a node has anything to show in its own place.
  std::vector<bool> in_tree_;
};

TrackLayout::TrackLayout(const Store& store, const TrackTree& tree, const TrackArrangement& arrangement,
                         const SliceSummary& shown, int row_height) {
  Builder(*this, store, tree, arrangement, shown, row_height).build();
}

std::span<const Line> TrackLayout::lines_between(int top, int bottom) const {
  const auto first = std::partition_point(lines_.begin(), lines_.end(),
                                          [&](const Line& line) { return line.bottom() <= top; });
  return {first,
          std::partition_point(first, lines_.end(), [&](const Line& line) { return line.top < bottom; })};
}

const Line* TrackLayout::line_of(NodeId node) const {
  return node_lines_[node] ? &lines_[*node_lines_[node]] : nullptr;
}

}  // namespace sightline::analyzer
