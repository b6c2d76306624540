// A frame as a bar chart, apart from how it is painted.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "capture/store/block_summary.h"
#include "inspect/commands/command_tree.h"

namespace sightline::inspect {

// What one bar stands for.
enum class Grouping : uint8_t { kCommand, kPass, kLabel, kPipeline };

struct Bar {
  // The node whose figures it shows, or the label whose own commands it totals. Else kNone.
  NodeIndex node = kNone;
  uint32_t pipeline = kNone;
  // A place in the chart's totals, unless the figures are the node's.
  uint32_t totals = kNone;
};

// Finds the tallest of a run of bars in logarithmic time.
class BarPeaks {
 public:
  // Heights that stand for no number. Any measured bar is taller than an unmeasured one.
  static constexpr int64_t kLeftOut = -2;
  static constexpr int64_t kNotMeasured = -1;

  struct Peak {
    int64_t height = kLeftOut;
    size_t bar = 0;

    void merge(const Peak& other) {
      if (other.height > height) *this = other;
    }
  };

  BarPeaks() = default;
  explicit BarPeaks(std::vector<int64_t> heights);

  Peak over(size_t first, size_t last) const;

 private:
  std::vector<int64_t> heights_;
  BlockSummary<Peak> summary_;
};

// Every command is in exactly one bar. It points into the tree.
class BarChart {
 public:
  BarChart(const CommandTree& tree, Grouping grouping, MeasureIndex height, MeasureIndex width);

  Grouping grouping() const { return grouping_; }
  MeasureIndex height_measure() const { return height_; }
  MeasureIndex width_measure() const { return width_; }
  const std::vector<Bar>& bars() const { return bars_; }
  std::string title_of(size_t bar) const;
  std::optional<int64_t> figure(size_t bar, MeasureIndex measure) const;
  bool is_partial(size_t bar, MeasureIndex measure) const;
  // kNone for a node that no bar stands for or includes.
  uint32_t bar_of(NodeIndex node) const { return bar_of_node_[node]; }

  // Places run from 0 to 1. `bar` may be one past the last. No bar is without width.
  double left_edge(size_t bar) const { return edges_[bar]; }
  // There must be a bar.
  size_t bar_at(double place) const;

  const BarPeaks& peaks() const { return peaks_; }
  // Of only those bars that include a marked node.
  BarPeaks peaks_of(std::span<const uint8_t> marked_nodes) const;

 private:
  void add_bar(NodeIndex node);
  void add_total(Bar bar, std::span<const NodeIndex> commands);
  void group_under(NodeKind kind);
  void group_by_pipeline();
  void lay_out();

  const CommandTree* tree_;
  Grouping grouping_;
  MeasureIndex height_;
  MeasureIndex width_;
  std::vector<Bar> bars_;
  std::vector<CommandTotals> totals_;
  std::vector<uint32_t> bar_of_node_;
  std::vector<double> edges_;
  BarPeaks peaks_;
};

}  // namespace sightline::inspect
