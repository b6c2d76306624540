#pragma once

#include <QWidget>

#include "monitor/live/chart_columns.h"

namespace sightline::monitor {

// Frame time, CPU busy and GPU busy over the last seconds.
class FrameChart : public QWidget {
 public:
  FrameChart();

  // Keeps only what it draws, so call it again after a resize. `note` is shown when there are no frames.
  void show_frames(const LiveMetrics& metrics, int64_t end_ns, const QString& note);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  using Series = std::optional<double> FrameSample::*;

  QRect plot_area() const;
  int y_of(double milliseconds, const QRect& plot) const;
  void paint_axes(QPainter& painter, const QRect& plot) const;
  void paint_line(QPainter& painter, const QRect& plot, Series series, const QColor& colour) const;
  void paint_overflows(QPainter& painter, const QRect& plot) const;
  void paint_legend(QPainter& painter, const QRect& plot) const;

  std::vector<ChartColumn> columns_;
  double step_ms_ = 1;
  int steps_ = 1;
  bool by_submit_ = false;
  QString note_;
};

}  // namespace sightline::monitor
