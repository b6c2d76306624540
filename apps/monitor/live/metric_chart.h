#pragma once

#include <QWidget>
#include <optional>
#include <vector>

#include "monitor/live/chart_columns.h"

class QToolButton;

namespace sightline::monitor {

// One row of the page: a figure, and beside it the scrolling chart. The figure is its accessible description.
class MetricChart : public QWidget {
  Q_OBJECT

 public:
  // The frame under the pointer, which all charts mark.
  struct Hover {
    int x = 0;
    FrameSample frame;
  };

  explicit MetricChart(Channel channel);

  Channel channel() const { return channel_; }
  QRect plot_area() const;

  // `reason` explains an empty chart. Nothing is kept of the frames.
  void show_frames(const FrameSamples& frames, const ChartWindow& window, const QString& reason);
  void show_figure(std::optional<double> value, const std::vector<HeapSample>& heaps, const QString& reason);
  void show_hover(const std::optional<Hover>& hover);
  // What is written beside the mark; empty without one.
  const QString& hover_text() const { return hover_text_; }

 signals:
  // In pixels from the plot's left edge; negative once the pointer has left it.
  void pointed_at(int x);
  void removal_requested();

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void leaveEvent(QEvent* event) override;
  bool event(QEvent* event) override;

 private:
  QRect figure_area() const;
  int y_of(double value, const QRect& plot) const;
  void paint_figure(QPainter& painter) const;
  void paint_axis(QPainter& painter, const QRect& plot) const;
  void paint_gaps(QPainter& painter, const QRect& plot) const;
  void paint_columns(QPainter& painter, const QRect& plot) const;
  void paint_overflows(QPainter& painter, const QRect& plot) const;
  void paint_hover(QPainter& painter, const QRect& plot) const;

  Channel channel_;
  QToolButton* remove_;
  // Their pointers to frames are not to be followed.
  std::vector<ChartColumn> columns_;
  double top_ = 1;
  QString reason_;
  QString detail_;
  QString explanation_;
  int hover_x_ = 0;
  QString hover_text_;
};

}  // namespace sightline::monitor
