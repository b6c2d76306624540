#include "trace_analyzer/frame_view/chart_scene.h"

#include <QPainter>
#include <QPalette>
#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "trace_analyzer/frame_view/command_description.h"
#include "trace_analyzer/frame_view/frame_controls.h"
#include "trace_analyzer/timeline/slice_style.h"

namespace sightline::analyzer {
namespace {

using inspect::BarPeaks;

constexpr int kNarrowestBarWithGap = 4;
constexpr int kUnmeasuredStubHeight = 4;
constexpr int kNarrowestNamedBar = 28;
constexpr int kRibbonGap = 3;

// The heights in view, with a round number at the top.
class BarAxis {
 public:
  BarAxis(int64_t tallest, bool logarithmic, int most_ticks) : logarithmic_(logarithmic) {
    const double most = std::clamp(static_cast<double>(tallest), 1.0, 1e18);
    if (logarithmic) {
      const int decades = std::max(1, static_cast<int>(std::ceil(std::log10(most))));
      for (int decade = decades; decade > 0; decade -= (decades + most_ticks - 1) / most_ticks)
        ticks_.insert(ticks_.begin(), std::pow(10, decade));
      return;
    }
    const double unit = std::max(1.0, std::pow(10, std::floor(std::log10(most / most_ticks))));
    double step = unit;
    for (const int factor : {2, 5, 10}) {
      if (step * most_ticks < most) step = unit * factor;
    }
    for (int tick = 1; (tick - 1) * step < most; ++tick) ticks_.push_back(tick * step);
  }

  const std::vector<double>& ticks() const { return ticks_; }
  double share_of(double value) const {
    return std::min(1.0,
                    logarithmic_ ? std::log1p(value) / std::log1p(ticks_.back()) : value / ticks_.back());
  }

 private:
  bool logarithmic_;
  std::vector<double> ticks_;
};

QString tick_text(inspect::MeasureIndex measure, double value) {
  if (measure == inspect::kGpuTime || value < 1e6)
    return short_display(figure_text(measure, std::llround(value)));
  return short_display(value < 1e9 ? shortest_decimal(value / 1e6) + " M"
                                   : shortest_decimal(value / 1e9) + " G");
}

QColor color_of_bar(const ChartScene& scene, size_t index) {
  const inspect::Bar& bar = scene.chart->bars()[index];
  const inspect::NodeIndex node =
      bar.pipeline != inspect::kNone ? scene.tree->pipelines()[bar.pipeline].dearest : bar.node;
  if (node == inspect::kNone) return ui::color_of(ui::Work::kFrame);
  return color_of(scene.tree->store().name(scene.tree->nodes()[node].slice));
}

void paint_bar_axis(const ChartScene& scene, const BarAxis& axis, QPainter& painter) {
  const int line = painter.fontMetrics().height();
  const auto paint_tick = [&](double value, const QString& text) {
    const int y = scene.plot.bottom() + 1 - qRound(axis.share_of(value) * scene.plot.height());
    painter.fillRect(scene.plot.left(), y, scene.plot.width(), 1, ui::theme_colors().grid);
    painter.drawText(QRect(0, y - line / 2, scene.plot.left() - 6, line), Qt::AlignRight | Qt::AlignVCenter,
                     text);
  };
  painter.setPen(ui::theme_colors().muted_text);
  paint_tick(0, "0");
  for (const double tick : axis.ticks()) paint_tick(tick, tick_text(scene.chart->height_measure(), tick));
}

void paint_bar_column(const ChartScene& scene, const BarAxis& axis, const ChartColumn& column,
                      QPainter& painter, const QPalette& palette) {
  const int room = column.right - column.left;
  const int width = room >= kNarrowestBarWithGap ? room - 1 : room;
  const auto paint_peak = [&](const BarPeaks::Peak& peak, const QColor& color) {
    if (peak.height == BarPeaks::kLeftOut) return;
    const bool measured = peak.height != BarPeaks::kNotMeasured;
    const int height =
        measured ? std::max(1, qRound(axis.share_of(static_cast<double>(peak.height)) * scene.plot.height()))
                 : kUnmeasuredStubHeight;
    const QRect bar(column.left, scene.plot.bottom() + 1 - height, width, height);
    if (measured) return painter.fillRect(bar, color);
    painter.fillRect(bar, QBrush(ui::theme_colors().muted_text, Qt::Dense4Pattern));
    painter.setPen(ui::theme_colors().muted_text);
    if (width >= kNarrowestNamedBar)
      painter.drawText(QRect(bar.left(), 0, width, bar.top()), Qt::AlignHCenter | Qt::AlignBottom,
                       short_display(kNotMeasured));
  };
  const BarPeaks::Peak selected = scene.selected.over(column.first, column.last);
  if (selected.height != BarPeaks::kLeftOut) {
    QColor band = palette.color(QPalette::Link);
    band.setAlpha(room < kNarrowestBarWithGap ? 60 : 36);
    painter.fillRect(column.left, scene.plot.top(), width, scene.plot.height(), band);
  }
  const BarPeaks::Peak tallest = scene.chart->peaks().over(column.first, column.last);
  QColor color = color_of_bar(scene, tallest.bar);
  if (scene.found) color.setAlpha(56);
  paint_peak(tallest, color);
  if (scene.found) {
    const BarPeaks::Peak found = scene.found->over(column.first, column.last);
    paint_peak(found, color_of_bar(scene, found.bar));
  }
  paint_peak(selected, palette.color(QPalette::Link));
}

void paint_ribbon(const ChartScene& scene, const std::vector<ChartColumn>& columns, QPainter& painter,
                  const QPalette& palette) {
  const bool names_passes = scene.chart->grouping() == inspect::Grouping::kCommand;
  const auto owner_of = [&](const ChartColumn& column) -> size_t {
    return names_passes ? scene.pass_of(column.first) : column.first;
  };
  painter.setPen(palette.color(QPalette::Text));
  for (size_t first = 0, last = 0; first < columns.size(); first = last) {
    const size_t owner = owner_of(columns[first]);
    while (last < columns.size() && owner_of(columns[last]) == owner) ++last;
    if (owner == inspect::kNone) continue;
    const QRect box(columns[first].left, scene.plot.bottom() + 1 + kRibbonGap,
                    std::max(1, columns[last - 1].right - columns[first].left - 1),
                    scene.ribbon_height - 2 * kRibbonGap);
    painter.fillRect(box, ui::theme_colors().grid);
    if (box.width() < kNarrowestNamedBar) continue;
    const QString name =
        short_display(names_passes ? scene.tree->title_of(static_cast<inspect::NodeIndex>(owner))
                                   : scene.chart->title_of(owner));
    painter.drawText(box.adjusted(4, 0, 0, 0), Qt::AlignVCenter,
                     painter.fontMetrics().elidedText(name, Qt::ElideRight, box.width() - 6));
  }
}

}  // namespace

std::vector<ChartColumn> ChartScene::columns() const {
  std::vector<ChartColumn> all;
  const size_t count = chart->bars().size();
  const int end = plot.right() + 1;
  size_t bar = chart->bar_at(left);
  for (int x = plot.left(); x < end && bar < count; x = all.back().right, bar = all.back().last) {
    const double edge = plot.left() + (chart->left_edge(bar + 1) - left) / span * plot.width();
    const int right = std::max(x + 1, qRound(std::min<double>(edge, end)));
    // The column takes every bar that ends within it.
    const double reach = place_at(right + 0.5);
    all.push_back({x, right, bar, reach >= 1 ? count : std::max(bar + 1, chart->bar_at(reach))});
    // A bar that is wide enough to see stands alone.
    if (right > x + 1 && right < end) all.back().last = bar + 1;
  }
  return all;
}

std::optional<size_t> ChartScene::bar_at(int x) const {
  for (const ChartColumn& column : columns()) {
    if (x < column.left || x >= column.right) continue;
    const BarPeaks::Peak match = found ? found->over(column.first, column.last) : BarPeaks::Peak();
    return match.height != BarPeaks::kLeftOut ? match.bar
                                              : chart->peaks().over(column.first, column.last).bar;
  }
  return std::nullopt;
}

inspect::NodeIndex ChartScene::pass_of(size_t bar) const {
  if (chart->grouping() != inspect::Grouping::kCommand) return inspect::kNone;
  return tree->enclosing(chart->bars()[bar].node, inspect::NodeKind::kPass);
}

void ChartScene::paint(QPainter& painter, const QPalette& palette) const {
  const std::vector<ChartColumn> all = columns();
  if (all.empty()) return;
  const int64_t tallest = chart->peaks().over(all.front().first, all.back().last).height;
  const BarAxis axis(tallest, logarithmic,
                     std::clamp(plot.height() * 2 / (3 * painter.fontMetrics().height()), 1, 8));
  if (tallest >= 0) paint_bar_axis(*this, axis, painter);
  for (const ChartColumn& column : all) paint_bar_column(*this, axis, column, painter, palette);
  paint_ribbon(*this, all, painter, palette);
  if (span < 1) {
    painter.fillRect(plot.left() + qRound(left * plot.width()), 0, std::max(6, qRound(span * plot.width())),
                     3, ui::theme_colors().muted_text);
  }
}

}  // namespace sightline::analyzer
