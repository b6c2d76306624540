#pragma once

#include <QPoint>
#include <optional>

#include "trace_analyzer/timeline/handles.h"
#include "trace_analyzer/timeline/overlay_painter.h"
#include "trace_analyzer/timeline/timeline.h"

class QMouseEvent;
class QWheelEvent;
class QWidget;

namespace sightline::analyzer {

// Turns clicks, drags and the wheel on the timeline's viewport into changes.
class MouseInput {
 public:
  MouseInput(Timeline& timeline, QWidget& viewport) : timeline_(timeline), viewport_(viewport) {}

  const PointerState& pointer() const { return pointer_; }
  Handle handle_at(QPoint position) const;

  void press(const QMouseEvent& event);
  void move(const QMouseEvent& event);
  void release(const QMouseEvent& event);
  void leave();
  void wheel(const QWheelEvent& event);

 private:
  struct Drag {
    enum class Effect : uint8_t { kPan, kMeasure, kResizeNames, kMoveTrack, kMoveBookmark };

    Qt::MouseButton button = Qt::NoButton;
    Handle handle;
    QPoint last;
    Effect effect = Effect::kPan;
    // The edge of the range that stays.
    int64_t anchor = 0;
  };
  struct Drop {
    NodeId sibling;
    bool after;
    int y;
  };

  void continue_drag(Drag& drag, const QMouseEvent& event);
  void move_bookmark(size_t& index, int64_t time);
  void click(const Handle& handle, QPoint position);
  int64_t time_under(const QMouseEvent& event) const;
  std::optional<Drop> drop_at(NodeId node, int y) const;
  void update_cursor();

  Timeline& timeline_;
  QWidget& viewport_;
  PointerState pointer_;
  std::optional<Drag> drag_;
};

}  // namespace sightline::analyzer
