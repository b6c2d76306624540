#pragma once

#include <QAbstractScrollArea>

#include "trace_analyzer/timeline/canvas.h"
#include "trace_analyzer/timeline/held_keys.h"
#include "trace_analyzer/timeline/mouse_input.h"
#include "trace_analyzer/timeline/slice_style.h"
#include "trace_analyzer/timeline/timeline.h"

namespace sightline::analyzer {

class BookmarkEditor;

// A capture's tracks on one time axis, under a ruler.
class TimelineView : public QAbstractScrollArea {
 public:
  explicit TimelineView(Timeline& timeline, QWidget* parent = nullptr);

  Timeline& timeline() const { return timeline_; }
  const Scene& scene() const { return timeline_.scene(); }

  // At the pointer, else at the selection, else in the middle. It asks for the name.
  void add_bookmark();
  // Around the same point.
  void zoom(double factor) { timeline_.zoom(factor, focus_x()); }

 protected:
  bool viewportEvent(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void changeEvent(QEvent* event) override;
  void scrollContentsBy(int dx, int dy) override;
  void keyPressEvent(QKeyEvent* event) override;
  void keyReleaseEvent(QKeyEvent* event) override;
  void focusOutEvent(QFocusEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override { mouse_.press(*event); }
  void mouseMoveEvent(QMouseEvent* event) override { mouse_.move(*event); }
  void mouseReleaseEvent(QMouseEvent* event) override { mouse_.release(*event); }
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override { mouse_.wheel(*event); }
  void contextMenuEvent(QContextMenuEvent* event) override;

 private:
  double focus_x() const;
  void follow_timeline();

  Timeline& timeline_;
  MouseInput mouse_;
  HeldKeys held_keys_;
  BookmarkEditor* bookmark_editor_;
  SlicePalette slice_palette_;
  // The scene's picture is kept while only the pointer moves.
  Canvas canvas_;
  bool canvas_is_stale_ = true;
  bool is_following_ = false;
};

}  // namespace sightline::analyzer
