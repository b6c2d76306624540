#include "monitor/live/frame_chart.h"

#include <QPainter>
#include <algorithm>
#include <cmath>
#include <map>

#include "monitor/live/figures.h"
#include "monitor/widgets/labels.h"
#include "ui/theme.h"

namespace sightline::monitor {
namespace {

constexpr int kMostSteps = 6;
constexpr int kSecondsPerTick = 2;
constexpr int kGap = 6;

QColor halfway(const QColor& a, const QColor& b) {
  return {(a.red() + b.red()) / 2, (a.green() + b.green()) / 2, (a.blue() + b.blue()) / 2};
}

}  // namespace

FrameChart::FrameChart() {
  setAccessibleName("Frame time chart");
  setAttribute(Qt::WA_OpaquePaintEvent);
  setMinimumHeight(10 * fontMetrics().height());
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void FrameChart::show_frames(const LiveMetrics& metrics, int64_t end_ns, const QString& note) {
  std::vector<ChartColumn> columns = chart_columns(metrics.frames(), end_ns, plot_area().width());
  if (columns == columns_ && note == note_) return;
  columns_ = std::move(columns);
  note_ = note;
  by_submit_ = metrics.submits_delimit_frames();

  const double largest = axis_range(columns_);
  step_ms_ = axis_step(largest, kMostSteps);
  steps_ = static_cast<int>(largest / step_ms_) + 1;
  update();
}

QRect FrameChart::plot_area() const {
  const int line = fontMetrics().height();
  return rect().adjusted(fontMetrics().horizontalAdvance("0.005 ms") + 2 * kGap, line + 3 * kGap, -2 * kGap,
                         -line - 2 * kGap);
}

int FrameChart::y_of(double milliseconds, const QRect& plot) const {
  return plot.y() + qRound(plot.height() * std::max(0.0, 1 - milliseconds / (step_ms_ * steps_)));
}

void FrameChart::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), ui::theme_colors().grid);
  painter.fillRect(rect().adjusted(1, 1, -1, -1), palette().base());
  if (columns_.empty()) {
    painter.end();
    paint_empty_hint(this, note_);
    return;
  }
  const QRect plot = plot_area();
  paint_axes(painter, plot);
  paint_legend(painter, plot);

  painter.setClipRect(plot.adjusted(0, -1, 0, 1));
  // Opaque, because Qt hands each tall translucent rectangle to its thread pool.
  const QColor fill = halfway(ui::color_of(ui::Work::kFrame), palette().color(QPalette::Base));
  for (const ChartColumn& column : columns_) {
    const int top = y_of(column.frame.frame_ms, plot);
    const int width = column.right - column.left;
    // Frames that are wide enough stand apart.
    painter.fillRect(plot.x() + column.left, top, width > kGap ? width - 1 : width, plot.bottom() + 1 - top,
                     fill);
  }
  paint_line(painter, plot, &FrameSample::gpu_busy_ms, ui::color_of(ui::Work::kGpu));
  paint_line(painter, plot, &FrameSample::cpu_busy_ms, ui::color_of(ui::Work::kCpu));
  paint_overflows(painter, plot);
}

// Marks the frames that leave the axis, and writes their times where there is room, the longest first.
void FrameChart::paint_overflows(QPainter& painter, const QRect& plot) const {
  std::multimap<double, const ChartColumn*, std::greater<>> overflows;
  for (const ChartColumn& column : columns_) {
    if (column.frame.longest_ms() > step_ms_ * steps_) overflows.emplace(column.frame.longest_ms(), &column);
  }
  QRegion taken;
  painter.setPen(ui::theme_colors().error_text);
  for (const auto& [milliseconds, column] : overflows) {
    const QRect cap(plot.x() + column->left - 1, plot.y(), column->right - column->left + 2, kGap / 2);
    painter.fillRect(cap, ui::color_of(ui::Work::kProblem));
    const QString text = format_milliseconds(milliseconds);
    QRect label(cap.topRight(), fontMetrics().size(0, text) + QSize(kGap, kGap));
    if (label.right() > plot.right()) label.moveRight(cap.left());
    if (taken.intersects(label)) continue;
    taken += label;
    painter.drawText(label, Qt::AlignCenter, text);
  }
}

void FrameChart::paint_axes(QPainter& painter, const QRect& plot) const {
  const int line = fontMetrics().height();
  painter.setPen(ui::theme_colors().muted_text);
  const int label_every = plot.height() / steps_ > line ? 1 : 2;
  for (int step = 0; step <= steps_; step += label_every) {
    const int y = y_of(step * step_ms_, plot);
    painter.fillRect(plot.x(), y, plot.width(), 1, ui::theme_colors().grid);
    painter.drawText(QRect(0, y - line / 2, plot.x() - kGap, line), Qt::AlignRight,
                     QString::number(step * step_ms_) + " ms");
  }
  constexpr int kSeconds = LiveMetrics::kHistory / os::kSecond;
  for (int ago = 0; ago <= kSeconds; ago += kSecondsPerTick) {
    const int x = plot.right() - (plot.width() - 1) * ago / kSeconds;
    painter.fillRect(x, plot.y(), 1, plot.height() + kGap / 2, ui::theme_colors().grid);
    const QString text = ago == 0 ? "0 s" : QString("−%1 s").arg(ago);
    painter.drawText(QRect(x, plot.bottom() + kGap, 0, line), Qt::AlignHCenter | Qt::TextDontClip, text);
  }
}

// As steps made of rectangles: they are sharp, and cheap beside the program being measured.
// What was not measured is a gap.
void FrameChart::paint_line(QPainter& painter, const QRect& plot, Series series, const QColor& colour) const {
  const FrameSample* previous = nullptr;
  for (const ChartColumn& column : columns_) {
    const FrameSample* before = std::exchange(previous, &column.frame);
    const std::optional<double> value = column.frame.*series;
    if (!value) continue;
    const int x = plot.x() + column.left;
    const int y = y_of(*value, plot);
    const int from = before != nullptr ? y_of((before->*series).value_or(*value), plot) : y;
    painter.fillRect(x, y - 1, column.right - column.left, 2, colour);
    if (from != y) painter.fillRect(x, std::min(y, from), 1, std::abs(y - from), colour);
  }
}

void FrameChart::paint_legend(QPainter& painter, const QRect& plot) const {
  const int line = fontMetrics().height();
  QRect rest(plot.x(), kGap, plot.width(), line);
  const auto entry = [&](const QString& text, ui::Work work, int thickness) {
    painter.fillRect(rest.x(), rest.center().y() + 1 - thickness / 2, line, thickness, ui::color_of(work));
    rest.setLeft(rest.x() + line + kGap);
    painter.drawText(rest, Qt::AlignVCenter, text);
    rest.setLeft(rest.x() + fontMetrics().horizontalAdvance(text) + 3 * kGap);
  };
  const auto title = [this](const QString& name, Series series) {
    const auto measured = [series](const ChartColumn& column) { return (column.frame.*series).has_value(); };
    return std::any_of(columns_.begin(), columns_.end(), measured) ? name : name + ": n/a (not measured)";
  };
  painter.setPen(palette().color(QPalette::Text));
  entry(by_submit_ ? "Frame time (submit to submit)" : "Frame time", ui::Work::kFrame, line * 2 / 3);
  entry(title("CPU busy", &FrameSample::cpu_busy_ms), ui::Work::kCpu, 2);
  entry(title("GPU busy", &FrameSample::gpu_busy_ms), ui::Work::kGpu, 2);
}

}  // namespace sightline::monitor
