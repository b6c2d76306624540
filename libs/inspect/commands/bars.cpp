#include "inspect/commands/bars.h"

#include <algorithm>
#include <map>

namespace sightline::inspect {
namespace {

// Of the mean width. It keeps bars with no figure, or a tiny one, within reach of the pointer.
constexpr double kLeastBarWidth = 0.05;

}  // namespace

BarPeaks::BarPeaks(std::vector<int64_t> heights)
    : heights_(std::move(heights)), summary_(heights_.size(), [this](size_t i) {
        return Peak{heights_[i], i};
      }) {}

BarPeaks::Peak BarPeaks::over(size_t first, size_t last) const {
  return summary_.over(first, std::min(last, heights_.size()), [this](size_t i) {
    return Peak{heights_[i], i};
  });
}

BarChart::BarChart(const CommandTree& tree, Grouping grouping, MeasureIndex height, MeasureIndex width)
    : tree_(&tree),
      grouping_(grouping),
      height_(height),
      width_(width),
      bar_of_node_(tree.nodes().size(), kNone) {
  if (grouping == Grouping::kCommand) {
    for (NodeIndex i = 0; i < tree.nodes().size(); ++i) {
      if (tree.nodes()[i].kind == NodeKind::kCommand) add_bar(i);
    }
  } else if (grouping == Grouping::kPipeline) {
    group_by_pipeline();
  } else {
    group_under(grouping == Grouping::kPass ? NodeKind::kPass : NodeKind::kLabel);
  }
  lay_out();
}

void BarChart::add_bar(NodeIndex node) {
  std::fill(bar_of_node_.begin() + node, bar_of_node_.begin() + tree_->nodes()[node].end,
            static_cast<uint32_t>(bars_.size()));
  bars_.push_back({node});
}

void BarChart::add_total(Bar bar, std::span<const NodeIndex> commands) {
  if (commands.empty()) return;
  for (const NodeIndex command : commands) bar_of_node_[command] = static_cast<uint32_t>(bars_.size());
  bar.totals = static_cast<uint32_t>(totals_.size());
  totals_.push_back(bar.pipeline != kNone ? tree_->pipelines()[bar.pipeline].totals
                                          : tree_->totals_of(commands));
  bars_.push_back(bar);
}

// A group's own time is right only for a bar that is all of it. One with inner groups, or in several parts,
// gets a bar for the commands that are directly its own.
void BarChart::group_under(NodeKind kind) {
  const std::vector<CommandNode>& nodes = tree_->nodes();
  std::vector<NodeIndex> group_of(nodes.size(), kNone);
  std::vector<bool> is_whole(nodes.size(), true);
  std::map<SliceRef, NodeIndex> first_parts;
  std::map<NodeIndex, std::vector<NodeIndex>> commands;
  for (NodeIndex i = 1; i < nodes.size(); ++i) {
    group_of[i] = group_of[nodes[i].parent];
    if (nodes[i].kind == NodeKind::kCommand) commands[group_of[i]].push_back(i);
    if (nodes[i].kind != kind) continue;
    if (group_of[i] != kNone) is_whole[group_of[i]] = false;
    group_of[i] = first_parts.try_emplace(nodes[i].slice, i).first->second;
    if (group_of[i] != i) is_whole[group_of[i]] = false;
    commands.try_emplace(group_of[i]);
  }
  for (const auto& [group, own] : commands) {
    if (group != kNone && is_whole[group]) {
      add_bar(group);
    } else {
      add_total({group}, own);
    }
  }
}

void BarChart::group_by_pipeline() {
  for (uint32_t i = 0; i < tree_->pipelines().size(); ++i)
    add_total({kNone, i}, tree_->pipelines()[i].commands);
  std::vector<NodeIndex> others;
  for (NodeIndex i = 0; i < tree_->nodes().size(); ++i) {
    if (tree_->nodes()[i].kind == NodeKind::kCommand && bar_of_node_[i] == kNone) others.push_back(i);
  }
  add_total({}, others);
}

void BarChart::lay_out() {
  std::vector<int64_t> heights(bars_.size());
  edges_.assign(bars_.size() + 1, 0);
  double sum = 0;
  for (size_t i = 0; i < bars_.size(); ++i) {
    heights[i] = figure(i, height_).value_or(BarPeaks::kNotMeasured);
    edges_[i + 1] = static_cast<double>(figure(i, width_).value_or(0));
    sum += edges_[i + 1];
  }
  peaks_ = BarPeaks(std::move(heights));
  if (bars_.empty()) return;
  const double least = sum > 0 ? kLeastBarWidth * sum / static_cast<double>(bars_.size()) : 1;
  for (size_t i = 1; i < edges_.size(); ++i) edges_[i] = edges_[i - 1] + std::max(edges_[i], least);
  const double whole = edges_.back();
  for (double& edge : edges_) edge /= whole;
}

std::string BarChart::title_of(size_t bar) const {
  const Bar& titled = bars_[bar];
  if (titled.pipeline != kNone) return tree_->pipelines()[titled.pipeline].name;
  if (titled.node != kNone)
    return tree_->title_of(titled.node) + (titled.totals != kNone ? " (its own commands)" : "");
  if (grouping_ == Grouping::kPipeline) return "Without a pipeline";
  return grouping_ == Grouping::kPass ? "Outside passes" : "Without a label";
}

std::optional<int64_t> BarChart::figure(size_t bar, MeasureIndex measure) const {
  const Bar& shown = bars_[bar];
  return shown.totals != kNone ? totals_[shown.totals].figures[measure] : tree_->figure(shown.node, measure);
}

bool BarChart::is_partial(size_t bar, MeasureIndex measure) const {
  const Bar& shown = bars_[bar];
  return shown.totals != kNone ? totals_[shown.totals].is_partial(measure)
                               : tree_->is_partial(shown.node, measure);
}

size_t BarChart::bar_at(double place) const {
  return static_cast<size_t>(std::upper_bound(edges_.begin() + 1, edges_.end() - 1, place) - edges_.begin()) -
         1;
}

BarPeaks BarChart::peaks_of(std::span<const uint8_t> marked_nodes) const {
  std::vector<int64_t> heights(bars_.size(), BarPeaks::kLeftOut);
  for (NodeIndex i = 0; i < marked_nodes.size(); ++i) {
    if (marked_nodes[i] != 0 && bar_of_node_[i] != kNone)
      heights[bar_of_node_[i]] = figure(bar_of_node_[i], height_).value_or(BarPeaks::kNotMeasured);
  }
  return BarPeaks(std::move(heights));
}

}  // namespace sightline::inspect
