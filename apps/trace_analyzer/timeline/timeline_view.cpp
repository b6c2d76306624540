#include "trace_analyzer/timeline/timeline_view.h"

#include <QApplication>
#include <QMenu>
#include <QMouseEvent>
#include <QPainter>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QToolTip>
#include <cmath>

#include "trace_analyzer/timeline/bookmark_editor.h"
#include "trace_analyzer/timeline/commands.h"
#include "trace_analyzer/timeline/context_menu.h"
#include "trace_analyzer/timeline/scene_painter.h"
#include "trace_analyzer/timeline/tooltips.h"
#include "ui/plain_text.h"

namespace sightline::analyzer {
namespace {

constexpr double kZoomPerSecond = 24;
constexpr double kWidthsPerSecond = 1.1;

}  // namespace

TimelineView::TimelineView(Timeline& timeline, QWidget* parent)
    : QAbstractScrollArea(parent),
      timeline_(timeline),
      mouse_(timeline, *viewport()),
      held_keys_([this](double zooming, double panning) {
        if (zooming != 0) zoom(std::pow(kZoomPerSecond, zooming));
        timeline_.pan(panning * kWidthsPerSecond * scene().window.width());
      }),
      bookmark_editor_(new BookmarkEditor(timeline, *this)),
      slice_palette_(timeline.store()) {
  setAccessibleName("Timeline");
  setFrameShape(QFrame::NoFrame);
  setFocusPolicy(Qt::StrongFocus);
  setMinimumSize(16 * scene().row_height, 5 * scene().row_height);
  // One that came and went would shift every slice whenever a track is folded.
  setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
  viewport()->setMouseTracking(true);
  viewport()->setAttribute(Qt::WA_OpaquePaintEvent);
  verticalScrollBar()->setSingleStep(scene().row_height);
  connect(&timeline_, &Timeline::changed, this, &TimelineView::follow_timeline);
  connect(&timeline_, &Timeline::state_changed, this, [] { QToolTip::hideText(); });
}

void TimelineView::add_bookmark() {
  const bool at_selection = !mouse_.pointer().position && scene().selected;
  bookmark_editor_->add(at_selection ? scene().store().time(*scene().selected).start
                                     : scene().time_at(focus_x()));
}

bool TimelineView::viewportEvent(QEvent* event) {
  if (event->type() == QEvent::ToolTip) {
    const auto* help = static_cast<QHelpEvent*>(event);
    const std::string text = tooltip_at(scene(), mouse_.handle_at(help->pos()), help->pos());
    // The small rectangle makes the tip go as soon as the pointer moves on to something else.
    QToolTip::showText(help->globalPos(), ui::plain_tooltip(QString::fromStdString(text)), viewport(),
                       QRect(help->pos() - QPoint(2, 2), QSize(5, 5)));
    return true;
  }
  if (event->type() == QEvent::NativeGesture) {
    const auto* gesture = static_cast<QNativeGestureEvent*>(event);
    if (gesture->gestureType() == Qt::ZoomNativeGesture && gesture->value() > -1) {
      timeline_.zoom(1 + gesture->value(), gesture->position().x());
      return true;
    }
  }
  // The keys act on what is under the pointer, so they must work without a click after using a panel.
  if (event->type() == QEvent::Enter && qobject_cast<QLineEdit*>(QApplication::focusWidget()) == nullptr) {
    setFocus(Qt::MouseFocusReason);
  }
  if (event->type() == QEvent::Leave) mouse_.leave();
  return QAbstractScrollArea::viewportEvent(event);
}

void TimelineView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(viewport());
  const double scale = viewport()->devicePixelRatioF();
  if (std::exchange(canvas_is_stale_, false) || canvas_.image().devicePixelRatio() != scale) {
    canvas_.begin(scene().size, scale, font());
    slice_palette_.follow(palette());
    paint_scene(canvas_, slice_palette_, scene());
  }
  painter.drawImage(QPoint(), canvas_.image());
  paint_overlay(painter, palette(), scene(), mouse_.pointer());
}

void TimelineView::resizeEvent(QResizeEvent* /*event*/) {
  timeline_.resize(viewport()->size());
}

void TimelineView::changeEvent(QEvent* event) {
  canvas_is_stale_ = true;
  QAbstractScrollArea::changeEvent(event);
}

void TimelineView::scrollContentsBy(int /*dx*/, int /*dy*/) {
  if (!is_following_) timeline_.scroll_to(verticalScrollBar()->value());
}

void TimelineView::keyPressEvent(QKeyEvent* event) {
  if (!held_keys_.press(*event)) QAbstractScrollArea::keyPressEvent(event);
}

void TimelineView::keyReleaseEvent(QKeyEvent* event) {
  if (!held_keys_.release(*event)) QAbstractScrollArea::keyReleaseEvent(event);
}

void TimelineView::focusOutEvent(QFocusEvent* event) {
  // Whoever has the focus now will get the releases.
  held_keys_.release_all();
  QAbstractScrollArea::focusOutEvent(event);
}

void TimelineView::mouseDoubleClickEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton) return mouse_.press(*event);
  const Handle handle = mouse_.handle_at(event->pos());
  if (handle.kind == Handle::Kind::kBookmark) return bookmark_editor_->rename(handle.bookmark);
  if (handle.kind == Handle::Kind::kRuler) return bookmark_editor_->add(scene().time_at(event->pos().x()));
  const std::optional<SliceRef> slice = scene().slice_at(event->pos());
  if (!slice) return mouse_.press(*event);
  timeline_.select(slice);
  commands::fit(timeline_);
}

void TimelineView::contextMenuEvent(QContextMenuEvent* event) {
  auto* menu = new QMenu(this);
  menu->setAttribute(Qt::WA_DeleteOnClose);
  Handle handle = mouse_.handle_at(event->pos());
  if (event->reason() == QContextMenuEvent::Keyboard) {
    handle = {scene().selected ? Handle::Kind::kPlot : Handle::Kind::kName, scene().current};
  } else if (const std::optional<SliceRef> slice = scene().slice_at(event->pos())) {
    timeline_.select(slice);
  } else if (handle.kind == Handle::Kind::kPlot) {
    handle.kind = Handle::Kind::kNone;
  }
  fill_context_menu(*menu, timeline_, *bookmark_editor_, handle, scene().time_at(event->pos().x()));
  menu->popup(event->globalPos());
}

double TimelineView::focus_x() const {
  if (const std::optional<QPoint> pointer = mouse_.pointer().position) return pointer->x();
  if (scene().selected) {
    const QRectF box = scene().rect_of(*scene().selected);
    if (box.center().x() >= scene().name_width && box.center().x() <= scene().size.width())
      return box.center().x();
  }
  return scene().plot().center().x();
}

void TimelineView::follow_timeline() {
  const QScopedValueRollback following(is_following_, true);
  verticalScrollBar()->setPageStep(scene().body().height() - scene().sticky_height());
  verticalScrollBar()->setRange(0, scene().most_scroll());
  verticalScrollBar()->setValue(scene().scroll);
  canvas_is_stale_ = true;
  viewport()->update();
}

}  // namespace sightline::analyzer
