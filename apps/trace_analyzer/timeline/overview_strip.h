#pragma once

#include <QWidget>
#include <optional>

#include "trace_analyzer/timeline/overview_painter.h"

namespace sightline::analyzer {

// The whole capture at a glance: a bar for each main frame, or how many slices start when if it has none.
class OverviewStrip : public QWidget {
 public:
  explicit OverviewStrip(Timeline& timeline, QWidget* parent = nullptr);

  // `position` is on the timeline's overview axis, such as a frame's index.
  double x_of(double position) const { return overview_.x_of(position); }

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;

 private:
  QRect area_of(Interval time) const;
  std::string tooltip_at(int x) const;

  Timeline& timeline_;
  OverviewPainter overview_;
  bool picture_is_stale_ = true;
  int painted_left_ = 0;
  std::optional<int> pressed_x_;
  std::optional<Interval> dragged_;
};

}  // namespace sightline::analyzer
