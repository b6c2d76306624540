#pragma once

#include <QWidget>

#include "trace_analyzer/model/document.h"

namespace sightline::analyzer {

// The whole capture at a glance: a bar for each of the main frames, which the document must have.
class FrameStrip : public QWidget {
  Q_OBJECT

 public:
  explicit FrameStrip(DocumentPtr document, QWidget* parent = nullptr);

  // Marks the frames that the timeline shows.
  void set_visible_time(Interval time);
  // The left edge of a frame's bar.
  int x_of(size_t index) const;

 signals:
  void frame_chosen(size_t index);

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;

 private:
  // Where frames share a pixel, its bar is that of the one which most deserves a look.
  struct Bar {
    int left = 0;
    int right = 0;
    size_t index = 0;
    bool is_hitch = false;
  };

  QRect plot() const;
  int height_of(int64_t duration) const;
  const Bar* bar_at(int x) const;
  void paint_legend(QPainter& painter) const;
  void paint_visible_range(QPainter& painter) const;
  void paint_bar(QPainter& painter, const Bar& bar) const;

  DocumentPtr document_;
  std::span<const Frame> frames_;
  // The frame time at the top of the plot. Longer frames are cut off there.
  int64_t full_scale_;
  std::vector<Bar> bars_;
  Interval visible_time_;
};

}  // namespace sightline::analyzer
