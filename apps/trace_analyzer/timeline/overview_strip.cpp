#include "trace_analyzer/timeline/overview_strip.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>
#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "trace_analyzer/model/description.h"
#include "trace_analyzer/model/navigation.h"
#include "ui/plain_text.h"
#include "ui/theme.h"

namespace sightline::analyzer {

OverviewStrip::OverviewStrip(Timeline& timeline, QWidget* parent)
    : QWidget(parent), timeline_(timeline), overview_(timeline) {
  const bool has_frames = timeline.store().main_frames() != nullptr;
  setAccessibleName(has_frames ? "Frame times" : "Overview");
  setFixedHeight((has_frames ? 4 : 2) * fontMetrics().height() + 18);
  setCursor(Qt::PointingHandCursor);
  setAttribute(Qt::WA_OpaquePaintEvent);
  connect(&timeline, &Timeline::overview_changed, this, [this] { picture_is_stale_ = true; });
  connect(&timeline, &Timeline::changed, this, qOverload<>(&QWidget::update));
}

bool OverviewStrip::event(QEvent* event) {
  if (event->type() == QEvent::PaletteChange || event->type() == QEvent::Resize) picture_is_stale_ = true;
  if (event->type() != QEvent::ToolTip) return QWidget::event(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  QToolTip::showText(help->globalPos(), ui::plain_tooltip(QString::fromStdString(tooltip_at(help->x()))),
                     this, QRect(help->x() - 1, 0, 3, height()));
  return true;
}

std::string OverviewStrip::tooltip_at(int x) const {
  if (timeline_.store().main_frames() == nullptr)
    return "Click to go there, or drag over a stretch to show it.";
  const std::optional<size_t> frame = overview_.frame_at(x);
  const std::optional<SliceRef> slice = frame ? slice_of_frame(timeline_.store(), *frame) : std::nullopt;
  return slice ? describe_briefly(*timeline_.scene().document, *slice) : "";
}

void OverviewStrip::mousePressEvent(QMouseEvent* event) {
  if (event->button() == Qt::LeftButton && event->pos().x() >= x_of(0) - 4) pressed_x_ = event->pos().x();
}

void OverviewStrip::mouseMoveEvent(QMouseEvent* event) {
  const int x = event->pos().x();
  if (!pressed_x_ || (!dragged_ && std::abs(x - *pressed_x_) < QApplication::startDragDistance() / 2)) return;
  dragged_ = {overview_.time_at(std::min(x, *pressed_x_)), overview_.time_at(std::max(x, *pressed_x_))};
  update();
}

void OverviewStrip::mouseReleaseEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton || !pressed_x_) return;
  const int x = *std::exchange(pressed_x_, std::nullopt);
  const std::optional<Interval> dragged = std::exchange(dragged_, std::nullopt);
  update();
  if (dragged && dragged->duration() > 0) return timeline_.show_time(*dragged);
  if (timeline_.store().main_frames() == nullptr) return timeline_.centre_on(overview_.time_at(x));
  if (const std::optional<size_t> frame = overview_.frame_at(x)) timeline_.reveal_frame(*frame);
}

QRect OverviewStrip::area_of(Interval time) const {
  const auto left = static_cast<int>(x_of(timeline_.axis().position_of(time.start)));
  const auto right = static_cast<int>(std::ceil(x_of(timeline_.axis().position_of(time.end))));
  return {left - 1, 0, std::max(3, right - left + 2), height() - 1};
}

void OverviewStrip::paintEvent(QPaintEvent* /*event*/) {
  const Scene& scene = timeline_.scene();
  if (std::exchange(picture_is_stale_, false) || painted_left_ != scene.name_width ||
      overview_.image().devicePixelRatio() != devicePixelRatioF()) {
    painted_left_ = scene.name_width;
    overview_.paint(*this);
  }
  QPainter painter(this);
  painter.drawImage(QPoint(), overview_.image());
  for (const Bookmark& bookmark : scene.bookmarks) {
    const auto x = static_cast<int>(x_of(timeline_.axis().position_of(bookmark.time)));
    painter.fillRect(x, 2, 1, height() - 4, ui::color_of(ui::Work::kSubmit));
    painter.fillRect(x, 2, 6, 5, ui::color_of(ui::Work::kSubmit));
  }
  QColor tint = palette().color(QPalette::Link);
  if (scene.range) painter.fillRect(area_of(*scene.range).adjusted(0, 0, 0, 4 - height()), tint);
  const QRect view = area_of(dragged_.value_or(scene.window.visible()));
  for (const int edge : {view.left(), view.right()}) painter.fillRect(edge, 0, 1, view.height(), tint);
  tint.setAlpha(40);
  painter.fillRect(view, tint);
}

}  // namespace sightline::analyzer
