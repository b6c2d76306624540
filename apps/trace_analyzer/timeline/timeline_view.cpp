#include "trace_analyzer/timeline/timeline_view.h"

#include <QApplication>
#include <QMouseEvent>
#include <QScrollBar>
#include <QToolTip>
#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "trace_analyzer/model/description.h"
#include "trace_analyzer/model/navigation.h"
#include "trace_analyzer/model/slice_layout.h"
#include "trace_analyzer/timeline/scene_painter.h"
#include "ui/plain_text.h"

namespace sightline::analyzer {
namespace {

constexpr int kLinePadding = 8;
constexpr int kPointerReach = 4;
constexpr double kZoomPerSecond = 24;
constexpr double kWidthsPerSecond = 1.1;
constexpr double kZoomPerNotch = 1.3;
constexpr double kUnitsPerNotch = 120;

}  // namespace

TimelineView::TimelineView(DocumentPtr document, QWidget* parent)
    : QAbstractScrollArea(parent),
      scene_(std::move(document), fontMetrics().height() + kLinePadding),
      held_keys_([this](double zoom, double pan) {
        scene_.window.zoom(std::pow(kZoomPerSecond, zoom), zoom_anchor());
        scene_.window.pan(pan * kWidthsPerSecond * scene_.window.width());
        window_moved();
      }) {
  setAccessibleName("Timeline");
  setFrameShape(QFrame::NoFrame);
  setFocusPolicy(Qt::StrongFocus);
  setMinimumWidth(2 * kNameColumnWidth);
  viewport()->setMouseTracking(true);
  viewport()->setAttribute(Qt::WA_OpaquePaintEvent);
  verticalScrollBar()->setSingleStep(scene_.layout.line_height());
  scene_.window.show(opening_view(scene_.document->store));
}

void TimelineView::select(std::optional<SliceRef> slice) {
  scene_.selected = slice;
  scene_.measured.reset();
  viewport()->update();
  emit selection_changed();
}

void TimelineView::go_to(SliceRef slice) {
  const Interval time = scene_.document->store.time(slice);
  const Interval visible = scene_.window.visible();
  const double pixels = static_cast<double>(time.duration()) / scene_.window.ns_per_pixel();
  if (time.duration() != 0 && (pixels < 2 || pixels > scene_.window.width())) {
    scene_.window.show({time.start - time.duration(), time.end + time.duration()});
  } else if (time.start < visible.start || time.end > visible.end) {
    scene_.window.centre_on(time.start + time.duration() / 2);
  }
  scroll_to(slice);
  select(slice);
  window_moved();
}

void TimelineView::go_to_frame(size_t index) {
  const Store& store = scene_.document->store;
  const std::optional<SliceRef> slice = slice_of_frame(store, index);
  if (slice) scroll_to(*slice);
  select(slice);
  show_time(view_of_frame(store, index, 1));
}

void TimelineView::show_time(Interval time) {
  scene_.window.show(time);
  window_moved();
}

void TimelineView::fit() {
  const Store& store = scene_.document->store;
  Interval time = store.bounds();
  if (const std::optional<SliceRef> slice = scene_.selected) {
    // Untimed work has no length to fit.
    time = store.time(store.time(*slice).duration() != 0 ? *slice : store.batch_of(*slice).value_or(*slice));
  }
  show_time(scene_.measured.value_or(time));
}

bool TimelineView::viewportEvent(QEvent* event) {
  if (event->type() == QEvent::ToolTip) {
    const auto* help = static_cast<QHelpEvent*>(event);
    // The small rectangle makes the tip go as soon as the pointer moves on to something else.
    QToolTip::showText(help->globalPos(), ui::plain_tooltip(tooltip_at(help->pos())), viewport(),
                       QRect(help->pos() - QPoint(2, 2), QSize(5, 5)));
    return true;
  }
  // The keys act on what is under the pointer, so they must work without a click after using a panel.
  if (event->type() == QEvent::Enter) setFocus(Qt::MouseFocusReason);
  if (event->type() == QEvent::Leave) {
    pointer_.reset();
    update_hover();
  }
  return QAbstractScrollArea::viewportEvent(event);
}

void TimelineView::paintEvent(QPaintEvent* /*event*/) {
  paint_scene(*viewport(), scene_);
}

void TimelineView::resizeEvent(QResizeEvent* /*event*/) {
  scene_.window.set_width(viewport()->width() - kNameColumnWidth);
  update_scroll_range();
}

void TimelineView::scrollContentsBy(int /*dx*/, int /*dy*/) {
  scene_.scroll = verticalScrollBar()->value();
  update_hover();
  viewport()->update();
}

void TimelineView::keyPressEvent(QKeyEvent* event) {
  if (held_keys_.press(*event)) return;
  if (event->key() == Qt::Key_Left || event->key() == Qt::Key_Right) {
    select_neighbour(event->key() == Qt::Key_Right);
  } else {
    QAbstractScrollArea::keyPressEvent(event);
  }
}

void TimelineView::keyReleaseEvent(QKeyEvent* event) {
  if (!held_keys_.release(*event)) QAbstractScrollArea::keyReleaseEvent(event);
}

void TimelineView::focusOutEvent(QFocusEvent* event) {
  // Whoever has the focus now will get the releases.
  held_keys_.release_all();
  QAbstractScrollArea::focusOutEvent(event);
}

void TimelineView::mousePressEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton && event->button() != Qt::MiddleButton) return;
  const QPoint position = event->pos();
  drag_ = Drag{position};
  if (event->modifiers().testFlag(Qt::ShiftModifier) || position.y() < scene_.ruler_height()) {
    drag_->measuring_from = scene_.window.time_at(std::max(0, position.x() - kNameColumnWidth));
  }
}

void TimelineView::mouseMoveEvent(QMouseEvent* event) {
  pointer_ = event->pos();
  if (drag_) continue_drag(*drag_, event->pos());
  update_hover();
}

void TimelineView::continue_drag(Drag& drag, QPoint position) {
  const QPoint step = position - drag.last;
  if (!drag.moved && step.manhattanLength() < QApplication::startDragDistance()) return;
  drag.moved = true;
  drag.last = position;
  if (drag.measuring_from) {
    const int x = std::clamp(position.x() - kNameColumnWidth, 0, scene_.window.width());
    const int64_t time = scene_.window.time_at(x);
    scene_.measured = {std::min(*drag.measuring_from, time), std::max(*drag.measuring_from, time)};
    viewport()->update();
    return;
  }
  viewport()->setCursor(Qt::ClosedHandCursor);
  verticalScrollBar()->setValue(scene_.scroll - step.y());
  scene_.window.pan(-step.x());
  window_moved();
}

void TimelineView::mouseReleaseEvent(QMouseEvent* event) {
  const bool clicked = drag_ && !drag_->moved && event->button() == Qt::LeftButton;
  drag_.reset();
  viewport()->unsetCursor();
  if (clicked) click(event->pos());
}

void TimelineView::mouseDoubleClickEvent(QMouseEvent* event) {
  const std::optional<Hit> hit = hit_at(event->pos());
  if (!hit) return mousePressEvent(event);
  select(hit->slice);
  fit();
}

void TimelineView::wheelEvent(QWheelEvent* event) {
  const QPoint turn = event->angleDelta();
  const double x = event->position().x() - kNameColumnWidth;
  if (std::abs(turn.x()) > std::abs(turn.y())) {
    scene_.window.pan(-turn.x());
  } else if (x < 0 || event->modifiers().testFlag(Qt::ShiftModifier)) {
    verticalScrollBar()->setValue(scene_.scroll - turn.y() / 2);
  } else {
    scene_.window.zoom(std::pow(kZoomPerNotch, turn.y() / kUnitsPerNotch), x);
  }
  window_moved();
}

std::optional<TimelineView::Hit> TimelineView::hit_at(QPoint position) const {
  const Line* line = scene_.line_at(position.y());
  if (line == nullptr || line->kind != Line::Kind::kRow || position.x() < kNameColumnWidth)
    return std::nullopt;
  const Row& row = scene_.document->store.row({line->track, line->row});
  const auto box = box_near(lay_out_row(row, scene_.window), position.x() - kNameColumnWidth, kPointerReach);
  if (!box) return std::nullopt;
  return Hit{{line->track, line->row, box->index}, box->count};
}

QString TimelineView::tooltip_at(QPoint position) const {
  if (const std::optional<Hit> hit = hit_at(position)) {
    std::string text = describe_briefly(*scene_.document, hit->slice);
    if (hit->count > 1) text += concat("\n", hit->count - 1, " more in this pixel; zoom in to see them.");
    return QString::fromStdString(text);
  }
  const Line* line = scene_.line_at(position.y());
  if (line == nullptr || position.x() >= kNameColumnWidth) return {};
  return ui::to_display(title_of(scene_.document->store, *line));
}

double TimelineView::zoom_anchor() const {
  const double width = scene_.window.width();
  if (pointer_) return std::clamp<double>(pointer_->x() - kNameColumnWidth, 0, width);
  if (scene_.selected) {
    const double x = scene_.rect_of(*scene_.selected).center().x() - kNameColumnWidth;
    if (x >= 0 && x <= width) return x;
  }
  return width / 2;
}

void TimelineView::click(QPoint position) {
  if (const Line* line = scene_.line_at(position.y()); line != nullptr && line->kind != Line::Kind::kRow) {
    scene_.layout.toggle(*line);
    update_scroll_range();
    return;
  }
  const std::optional<Hit> hit = hit_at(position);
  select(hit ? std::optional(hit->slice) : std::nullopt);
}

void TimelineView::select_neighbour(bool next) {
  if (!scene_.selected) return;
  SliceRef slice = *scene_.selected;
  if (next ? slice.index + 1 == scene_.document->store.row(slice).size() : slice.index == 0) return;
  slice.index = next ? slice.index + 1 : slice.index - 1;
  go_to(slice);
}

void TimelineView::scroll_to(SliceRef slice) {
  scene_.layout.unfold(slice.track);
  update_scroll_range();
  const int top = scene_.layout.line_of(slice).top;
  const int least = top + scene_.layout.line_height() - verticalScrollBar()->pageStep();
  verticalScrollBar()->setValue(std::min(top, std::max(least, scene_.scroll)));
}

void TimelineView::update_scroll_range() {
  const int page = viewport()->height() - scene_.ruler_height();
  verticalScrollBar()->setPageStep(page);
  verticalScrollBar()->setRange(0, std::max(0, scene_.layout.height() - page));
  viewport()->update();
}

void TimelineView::update_hover() {
  const std::optional<Hit> hit = pointer_ && !drag_ ? hit_at(*pointer_) : std::nullopt;
  const std::optional<SliceRef> hovered = hit ? std::optional(hit->slice) : std::nullopt;
  if (hovered == scene_.hovered) return;
  scene_.hovered = hovered;
  viewport()->update();
}

void TimelineView::window_moved() {
  QToolTip::hideText();
  update_hover();
  viewport()->update();
  emit window_changed();
}

}  // namespace sightline::analyzer
