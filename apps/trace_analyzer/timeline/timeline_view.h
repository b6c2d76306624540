#pragma once

#include <QAbstractScrollArea>

#include "trace_analyzer/timeline/held_keys.h"
#include "trace_analyzer/timeline/scene.h"

namespace sightline::analyzer {

// One capture's frames, GPU queues and CPU threads on one time axis. It owns the view and the selection.
class TimelineView : public QAbstractScrollArea {
  Q_OBJECT

 public:
  explicit TimelineView(DocumentPtr document, QWidget* parent = nullptr);

  const Scene& scene() const { return scene_; }

  void select(std::optional<SliceRef> slice);
  // Selects the slice and brings it into view, zooming only if it would be too small or too large to see.
  void go_to(SliceRef slice);
  // Selects one of the main frames and shows it between its neighbours.
  void go_to_frame(size_t index);
  void show_time(Interval time);
  // The measured range, else the selection, else everything.
  void fit();

 signals:
  void selection_changed();
  void window_changed();

 protected:
  bool viewportEvent(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void scrollContentsBy(int dx, int dy) override;
  void keyPressEvent(QKeyEvent* event) override;
  void keyReleaseEvent(QKeyEvent* event) override;
  void focusOutEvent(QFocusEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;

 private:
  struct Drag {
    QPoint last;
    // Set while the drag measures rather than pans.
    std::optional<int64_t> measuring_from;
    bool moved = false;
  };
  struct Hit {
    SliceRef slice;
    // How many slices share its pixel, itself included.
    size_t count = 1;
  };

  std::optional<Hit> hit_at(QPoint position) const;
  QString tooltip_at(QPoint position) const;
  double zoom_anchor() const;
  void click(QPoint position);
  void continue_drag(Drag& drag, QPoint position);
  void select_neighbour(bool next);
  void scroll_to(SliceRef slice);
  void update_scroll_range();
  void update_hover();
  void window_moved();

  Scene scene_;
  HeldKeys held_keys_;
  std::optional<QPoint> pointer_;
  std::optional<Drag> drag_;
};

}  // namespace sightline::analyzer
