#pragma once

#include <QAbstractScrollArea>

#include "trace_analyzer/stream_view/chart_scene.h"
#include "trace_analyzer/stream_view/filmstrip.h"

namespace sightline::analyzer::stream {

// A bar for each frame over the filmstrip, to zoom, pan and choose frames in.
class FrameChart : public QAbstractScrollArea {
  Q_OBJECT

 public:
  FrameChart(DocumentPtr document, FrameColumnsPtr columns);

  const ChartScene& scene() const { return scene_; }
  const Filmstrip& film() const { return film_; }
  void set_list(FrameListPtr list);
  // Brings a newly chosen frame into view, and says nothing in return.
  void show_choice(const FrameChoice& choice);
  // False unless it is a key that zooms or pans.
  bool move_by_key(const QKeyEvent& event);

 signals:
  void chosen(const FrameChoice& choice);
  void opened(size_t frame);

 protected:
  bool viewportEvent(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  struct Drag {
    double last_x = 0;
    // Set if it selects a range rather than pans.
    std::optional<size_t> anchor;
    bool has_moved = false;
  };

  void follow_window();
  void choose(const FrameChoice& choice);
  size_t frame_at(QPointF position) const;
  std::optional<size_t> frame_for_key(int key) const;
  std::optional<size_t> next_notable(int step) const;
  QString tooltip_of(size_t frame) const;

  ChartScene scene_;
  Filmstrip film_;
  std::optional<Drag> drag_;
};

}  // namespace sightline::analyzer::stream
