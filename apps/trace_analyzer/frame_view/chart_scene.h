// What the bar chart shows, and its picture. Painting costs by pixels, never by bars.
#pragma once

#include <QRect>
#include <optional>
#include <vector>

#include "inspect/commands/bars.h"

class QPainter;
class QPalette;

namespace sightline::analyzer {

// One bar, or those that share a pixel.
struct ChartColumn {
  int left = 0;
  int right = 0;
  size_t first = 0;
  size_t last = 0;
};

struct ChartScene {
  inspect::CommandTreePtr tree;
  std::optional<inspect::BarChart> chart;
  inspect::BarPeaks selected;
  // Absent without a search.
  std::optional<inspect::BarPeaks> found;
  bool logarithmic = false;
  // The part of the chart's places that is in view.
  double left = 0;
  double span = 1;
  // Where the bars stand. The axis is to its left, and a ribbon of names below it.
  QRect plot;
  int ribbon_height = 0;

  bool has_bars() const { return chart && !chart->bars().empty(); }
  double place_at(double x) const { return left + (x - plot.left()) / plot.width() * span; }
  // The following need bars.
  std::vector<ChartColumn> columns() const;
  // The one that is painted there: the tallest, of those found if there are any.
  std::optional<size_t> bar_at(int x) const;
  // What the ribbon names below a command's bar, or kNone.
  inspect::NodeIndex pass_of(size_t bar) const;
  void paint(QPainter& painter, const QPalette& palette) const;
};

}  // namespace sightline::analyzer
