#include "trace_analyzer/timeline/mouse_input.h"

#include <QApplication>
#include <QMouseEvent>
#include <QWidget>
#include <algorithm>
#include <cmath>

#include "trace_analyzer/model/track_arrangement.h"
#include "trace_analyzer/timeline/commands.h"

namespace sightline::analyzer {
namespace {

constexpr double kZoomPerNotch = 1.3;
constexpr double kUnitsPerNotch = 120;
constexpr int kUnitsPerPixel = 2;

// X11 gives a mouse's wheel pixels too, so those alone do not tell.
bool is_from_touchpad(const QWheelEvent& event) {
  return event.phase() != Qt::NoScrollPhase || event.deviceType() == QInputDevice::DeviceType::TouchPad ||
         event.angleDelta().isNull();
}

}  // namespace

Handle MouseInput::handle_at(QPoint position) const {
  return analyzer::handle_at(timeline_.scene(), viewport_.fontMetrics(), position);
}

void MouseInput::press(const QMouseEvent& event) {
  if (event.button() == Qt::BackButton || event.button() == Qt::ForwardButton) {
    return timeline_.travel(event.button() == Qt::ForwardButton);
  }
  if (pointer_.dragging || (event.button() != Qt::LeftButton && event.button() != Qt::MiddleButton)) return;
  drag_ = Drag{event.button(), handle_at(event.pos()), event.pos(), Drag::Effect::kPan, time_under(event)};
  if (event.button() == Qt::MiddleButton) return;
  switch (drag_->handle.kind) {
    case Handle::Kind::kRangeStart:
    case Handle::Kind::kRangeEnd: {
      const Interval range = *timeline_.scene().range;
      drag_->anchor = drag_->handle.kind == Handle::Kind::kRangeStart ? range.end : range.start;
      drag_->effect = Drag::Effect::kMeasure;
      break;
    }
    case Handle::Kind::kRuler:
      drag_->effect = Drag::Effect::kMeasure;
      break;
    case Handle::Kind::kPlot:
      if (event.modifiers().testFlag(Qt::ShiftModifier)) drag_->effect = Drag::Effect::kMeasure;
      break;
    case Handle::Kind::kBookmark:
      drag_->effect = Drag::Effect::kMoveBookmark;
      break;
    case Handle::Kind::kColumnEdge:
      drag_->effect = Drag::Effect::kResizeNames;
      break;
    default:
      if (drag_->handle.node) drag_->effect = Drag::Effect::kMoveTrack;
  }
}

void MouseInput::move(const QMouseEvent& event) {
  pointer_.position = event.pos();
  // A menu or another window took the release.
  if (drag_ && !event.buttons().testFlag(drag_->button) && !pointer_.dragging) drag_.reset();
  if (drag_) continue_drag(*drag_, event);
  update_cursor();
  viewport_.update();
}

void MouseInput::continue_drag(Drag& drag, const QMouseEvent& event) {
  const QPoint step = event.pos() - drag.last;
  // Edges are adjusted by a few pixels, while a click must survive a shaky hand.
  const bool is_fine = drag.effect != Drag::Effect::kPan && drag.effect != Drag::Effect::kMoveTrack;
  if (!pointer_.dragging && step.manhattanLength() < (is_fine ? 3 : QApplication::startDragDistance()))
    return;
  pointer_.dragging = true;
  drag.last = event.pos();
  const Scene& scene = timeline_.scene();
  switch (drag.effect) {
    case Drag::Effect::kPan:
      timeline_.pan(-step.x());
      timeline_.scroll_to(scene.scroll - step.y());
      break;
    case Drag::Effect::kMeasure: {
      const int64_t time = time_under(event);
      timeline_.set_range(Interval{std::min(drag.anchor, time), std::max(drag.anchor, time)}, false);
      break;
    }
    case Drag::Effect::kResizeNames:
      timeline_.set_name_width(event.pos().x());
      break;
    case Drag::Effect::kMoveBookmark:
      move_bookmark(drag.handle.bookmark, time_under(event));
      break;
    case Drag::Effect::kMoveTrack: {
      const int y = event.pos().y();
      timeline_.scroll_to(
          scene.scroll + y -
          std::clamp(y, scene.body().top(), std::max(scene.body().top(), scene.body().bottom())));
      const std::optional<Drop> drop = drop_at(*drag.handle.node, y);
      pointer_.drop_y = drop ? std::optional(drop->y) : std::nullopt;
    }
  }
}

void MouseInput::move_bookmark(size_t& index, int64_t time) {
  std::vector<Bookmark> bookmarks = timeline_.scene().bookmarks;
  if (index >= bookmarks.size()) return;
  const Interval bounds = timeline_.store().bounds();
  const Bookmark moved{std::clamp(time, bounds.start, bounds.end), bookmarks[index].name};
  bookmarks[index] = moved;
  timeline_.set_bookmarks(std::move(bookmarks));
  const std::vector<Bookmark>& sorted = timeline_.scene().bookmarks;
  index = std::find(sorted.begin(), sorted.end(), moved) - sorted.begin();
}

void MouseInput::release(const QMouseEvent& event) {
  if (!drag_ || event.button() != drag_->button) return;
  const Drag drag = *std::exchange(drag_, std::nullopt);
  const bool dragged = std::exchange(pointer_.dragging, false);
  pointer_.drop_y.reset();
  const Scene& scene = timeline_.scene();
  if (!dragged) {
    if (drag.button == Qt::LeftButton) click(drag.handle, drag.last);
  } else if (drag.effect == Drag::Effect::kMeasure) {
    timeline_.set_range(scene.range);
  } else if (drag.effect == Drag::Effect::kMoveTrack) {
    if (const std::optional<Drop> drop = drop_at(*drag.handle.node, event.pos().y())) {
      timeline_.arrange([&](TrackArrangement& tracks) {
        move_node(scene.tree, tracks, *drag.handle.node, drop->sibling, drop->after);
      });
    }
  }
  update_cursor();
  viewport_.update();
}

void MouseInput::leave() {
  pointer_.position.reset();
  viewport_.update();
}

void MouseInput::wheel(const QWheelEvent& event) {
  const Scene& scene = timeline_.scene();
  const bool touchpad = is_from_touchpad(event);
  const QPoint pixels =
      touchpad && !event.pixelDelta().isNull() ? event.pixelDelta() : event.angleDelta() / kUnitsPerPixel;
  if (pixels.isNull()) return;
  const bool over_names = event.position().x() < scene.name_width;
  const bool scrolls = touchpad || over_names || event.modifiers().testFlag(Qt::ShiftModifier) ||
                       std::abs(pixels.x()) > std::abs(pixels.y());
  if (event.modifiers().testFlag(Qt::ControlModifier) || !scrolls) {
    timeline_.zoom(std::pow(kZoomPerNotch, pixels.y() * kUnitsPerPixel / kUnitsPerNotch),
                   event.position().x());
    return;
  }
  timeline_.pan(-pixels.x());
  timeline_.scroll_to(scene.scroll - pixels.y());
}

void MouseInput::click(const Handle& handle, QPoint position) {
  const Scene& scene = timeline_.scene();
  if (handle.kind == Handle::Kind::kBookmark || handle.kind == Handle::Kind::kColumnEdge) return;
  if (const std::optional<SliceRef> slice = scene.slice_at(position)) return timeline_.select(slice);
  const bool on_heading = handle.node && !scene.tree[*handle.node].is_track();
  if (position.x() >= scene.name_width && !on_heading) return commands::clear_selection(timeline_);
  timeline_.make_current(handle.node);
  if (handle.kind == Handle::Kind::kPin) return commands::pin_track(timeline_);
  if (handle.kind == Handle::Kind::kHide) return commands::hide_track(timeline_);
  if (handle.kind == Handle::Kind::kFold || on_heading) commands::fold_track(timeline_);
}

// With Ctrl it snaps to the nearer end of the slice under the pointer.
int64_t MouseInput::time_under(const QMouseEvent& event) const {
  const Scene& scene = timeline_.scene();
  const int64_t time = scene.time_at(event.position().x());
  if (!event.modifiers().testFlag(Qt::ControlModifier)) return time;
  const std::optional<SliceRef> slice = scene.slice_at(event.pos());
  if (!slice) return time;
  const Interval ends = scene.store().time(*slice);
  return time - ends.start < ends.end - time ? ends.start : ends.end;
}

std::optional<MouseInput::Drop> MouseInput::drop_at(NodeId node, int y) const {
  const Scene& scene = timeline_.scene();
  const Line* dragged = scene.layout.line_of(node);
  if (dragged == nullptr) return std::nullopt;
  const Line* const end = scene.layout.lines().data() + scene.layout.lines().size();
  std::optional<Drop> drop;
  for (const Line* sibling : commands::siblings_of(scene, *dragged)) {
    const Line* last = sibling;
    while (last + 1 != end && last[1].indent > sibling->indent) ++last;
    const int top = scene.top_of(*sibling);
    const int bottom = scene.top_of(*last) + last->height;
    if (y < (top + bottom) / 2) return Drop{sibling->node, false, top};
    drop = Drop{sibling->node, true, bottom};
  }
  return drop;
}

void MouseInput::update_cursor() {
  Qt::CursorShape shape = Qt::ArrowCursor;
  if (pointer_.dragging) {
    const bool carries = drag_->effect == Drag::Effect::kPan || drag_->effect == Drag::Effect::kMoveTrack;
    shape = carries ? Qt::ClosedHandCursor : Qt::SizeHorCursor;
  } else if (pointer_.position) {
    const Handle::Kind kind = handle_at(*pointer_.position).kind;
    if (kind == Handle::Kind::kRangeStart || kind == Handle::Kind::kRangeEnd) shape = Qt::SizeHorCursor;
    if (kind == Handle::Kind::kColumnEdge) shape = Qt::SplitHCursor;
    if (kind == Handle::Kind::kRuler) shape = Qt::IBeamCursor;
  }
  if (viewport_.cursor().shape() != shape) viewport_.setCursor(shape);
}

}  // namespace sightline::analyzer
