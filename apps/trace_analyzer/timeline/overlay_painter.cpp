#include "trace_analyzer/timeline/overlay_painter.h"

#include <QPainter>
#include <QPainterPath>
#include <algorithm>

#include "base/text.h"
#include "trace_analyzer/model/counter_layout.h"
#include "trace_analyzer/timeline/counter_painter.h"
#include "trace_analyzer/timeline/handles.h"
#include "ui/plain_text.h"
#include "ui/theme.h"

namespace sightline::analyzer {
namespace {

constexpr size_t kMostArrowsInView = 300;
// Thick strokes are slow, and many of them hide the slices.
constexpr size_t kMostBoldArrows = 24;

class OverlayPainter {
 public:
  OverlayPainter(QPainter& painter, const QPalette& palette, const Scene& scene)
      : painter_(painter),
        palette_(palette),
        scene_(scene),
        beside_names_(scene.name_width, 0, scene.size.width() - scene.name_width, scene.size.height()) {}

  void paint(const PointerState& pointer) {
    if (scene_.shows_all_arrows) paint_all_arrows();
    paint_chain();
    if (scene_.selected) paint_outline(*scene_.selected, 2);
    painter_.setClipRect(beside_names_);
    for (size_t i = 0; i < scene_.bookmarks.size(); ++i) paint_bookmark(i);
    if (scene_.range) paint_range(*scene_.range);
    painter_.setClipping(false);
    if (pointer.drop_y) painter_.fillRect(0, *pointer.drop_y - 1, scene_.size.width(), 2, palette_.link());
    if (pointer.position && !pointer.dragging) paint_hover(*pointer.position);
  }

 private:
  void paint_outline(SliceRef slice, int thickness) {
    if (!scene_.shows(slice)) return;
    painter_.setClipRect(scene_.area_of(*scene_.line_of(slice)) & beside_names_);
    QRectF box = scene_.rect_of(slice);
    if (scene_.store().time(slice).duration() == 0) box.adjust(-5, 0, 5, 0);
    const double inset = thickness / 2.0 - 1;
    painter_.setPen(QPen(palette_.text(), thickness, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
    painter_.setBrush(Qt::NoBrush);
    painter_.drawRect(box.adjusted(inset, inset, box.width() < 4 ? 0.5 : -inset - 1, -inset));
  }

  void paint_chain() {
    const bool bold = scene_.chain.size() <= kMostBoldArrows;
    for (const Flow& flow : scene_.chain) {
      paint_outline(flow.from, 1);
      paint_outline(flow.to, 1);
    }
    for (const Flow& flow : scene_.chain) paint_arrow(flow, palette_.color(QPalette::Text), bold);
  }

  void paint_all_arrows() {
    const std::vector<Flow> flows = scene_.store().flows_in(scene_.window.visible(), kMostArrowsInView + 1);
    if (flows.size() <= kMostArrowsInView) {
      for (const Flow& flow : flows) paint_arrow(flow, ui::theme_colors().muted_text, false);
      return;
    }
    const QString text = "Too many arrows; zoom in to see them";
    paint_label(label_at({scene_.size.width(), scene_.size.height() - scene_.row_height}, text), text,
                palette_.toolTipBase(), palette_.color(QPalette::Text));
  }

  // Between two rows it leaves and arrives on the sides that face each other. Within a row it is a bow.
  void paint_arrow(const Flow& flow, const QColor& color, bool bold) {
    const QRectF from = scene_.rect_of(flow.from);
    const QRectF to = scene_.rect_of(flow.to);
    if (from.isNull() || to.isNull()) return;
    const double head = bold ? 6 : 4;
    const bool same_row = to.top() == from.top();
    const double down = to.top() < from.top() ? -1 : 1;
    const QPointF start(scene_.x_of(flow.leaves) + 0.5, down < 0 || same_row ? from.top() : from.bottom());
    const QPointF tip(scene_.x_of(flow.arrives) + 0.5, down < 0 ? to.bottom() : to.top());
    if (!QRectF(start, tip).normalized().adjusted(-head, -head, head, head).intersects(scene_.plot())) return;
    const QPointF end = tip - QPointF(0, down * head);
    const double bend = std::clamp(std::abs(tip.y() - start.y()) / 2, 10.0, 60.0);
    QPainterPath path(start);
    path.cubicTo(start + QPointF(0, same_row ? -bend : down * bend), end - QPointF(0, down * bend), end);

    painter_.setClipRect(scene_.plot());
    painter_.setRenderHint(QPainter::Antialiasing);
    // A halo keeps it legible over slices of any colour.
    if (bold) painter_.strokePath(path, QPen(palette_.base(), 3.5, Qt::SolidLine, Qt::FlatCap));
    painter_.strokePath(path, QPen(color, bold ? 1.5 : 0));
    const QPointF corners[] = {tip, end + QPointF(head * 0.6, 0), end - QPointF(head * 0.6, 0)};
    painter_.setPen(Qt::NoPen);
    painter_.setBrush(color);
    painter_.drawPolygon(corners, std::size(corners));
    painter_.setRenderHint(QPainter::Antialiasing, false);
  }

  // As near to `corner` as the plot allows.
  QRect label_at(QPoint corner, const QString& text) const {
    const int width = painter_.fontMetrics().horizontalAdvance(text) + 12;
    const int left = std::max(beside_names_.left(), std::min(corner.x(), scene_.size.width() - width));
    return {left, corner.y(), width, scene_.flag_height()};
  }

  void paint_label(const QRect& area, const QString& text, const QBrush& fill, const QColor& ink) {
    painter_.fillRect(area, fill);
    painter_.setPen(ink);
    painter_.drawText(area, Qt::AlignCenter | Qt::TextSingleLine, text);
  }

  void paint_bookmark(size_t index) {
    const double x = scene_.x_of(scene_.bookmarks[index].time);
    if (x < 0 || x > scene_.size.width()) return;
    const QFontMetrics metrics = painter_.fontMetrics();
    const QRect flag = bookmark_rect(scene_, metrics, index);
    QColor color = ui::color_of(ui::Work::kSubmit);
    const QString name = ui::to_display(scene_.bookmarks[index].name);
    paint_label(flag, metrics.elidedText(name, Qt::ElideRight, flag.width() - 8), color,
                ui::text_color_on(color));
    color.setAlpha(170);
    painter_.fillRect(flag.left(), flag.bottom() + 1, 1, scene_.size.height(), color);
  }

  void paint_range(Interval time) {
    const auto left = static_cast<int>(scene_.x_of(time.start));
    const QRect range(left, scene_.row_height, static_cast<int>(scene_.x_of(time.end)) - left + 1,
                      scene_.size.height());
    if (!range.intersects(beside_names_)) return;
    QColor tint = palette_.color(QPalette::Link);
    const int grip = scene_.flag_height();
    painter_.fillRect(range.left(), range.top() + grip / 2, range.width(), 1, tint);
    for (const int edge : {range.left(), range.right()}) {
      painter_.fillRect(edge, range.top(), 1, range.height(), tint);
      painter_.fillRect(edge - 2, range.top(), 5, grip, tint);
    }
    tint.setAlpha(30);
    painter_.fillRect(range, tint);

    const QString text = ui::to_display(format_duration(time.duration()));
    const QRect seen = range & beside_names_;
    const int width = label_at({}, text).width();
    const int outside =
        seen.right() + width + 6 < scene_.size.width() ? seen.right() + 6 : seen.left() - width - 5;
    const int x = seen.width() > width + 10 ? seen.center().x() - width / 2 : outside;
    paint_label(label_at({x, range.top()}, text), text, palette_.highlight(),
                palette_.color(QPalette::HighlightedText));
  }

  void paint_hover(QPoint position) {
    const Line* line = scene_.line_at(position.y());
    if (position.x() < scene_.name_width) {
      if (line != nullptr) paint_buttons(*line, position);
      return;
    }
    const int64_t time = scene_.time_at(position.x());
    painter_.fillRect(position.x(), 0, 1, scene_.ruler_height(), palette_.text());
    painter_.setPen(ui::theme_colors().muted_text);
    painter_.drawText(QRect(8, scene_.row_height, scene_.name_width - 12, scene_.row_height - 3),
                      Qt::AlignVCenter, ui::to_display("At " + time_text(scene_.window, time)));
    if (const std::optional<SliceRef> slice = scene_.slice_at(position)) return paint_outline(*slice, 1);
    if (line != nullptr && scene_.tree[line->node].is_track()) paint_counter_value(*line, position.x(), time);
  }

  void paint_counter_value(const Line& line, int x, int64_t time) {
    const Track& track = scene_.track_of(line);
    const std::optional<ValueRange> values = track.counter.range(Interval{time, scene_.time_at(x + 1)});
    if (!values) return;
    const QPointF dot(x + 0.5, y_of_value(scene_, line, scale_of(track.counter), values->max) + 0.5);
    painter_.setRenderHint(QPainter::Antialiasing);
    painter_.setPen(QPen(palette_.text(), 1.5));
    painter_.setBrush(palette_.base());
    painter_.drawEllipse(dot, 3, 3);
    painter_.setRenderHint(QPainter::Antialiasing, false);
    const QString text = ui::to_display(range_text(*values, track.info.unit));
    QRect label = label_at({x + 14, scene_.area_of(line).top() + 2}, text);
    if (label.left() < x + 14) label.moveRight(x - 8);
    paint_label(label, text, palette_.mid(), palette_.color(QPalette::Text));
  }

  void paint_buttons(const Line& line, QPoint position) {
    painter_.setClipRect(scene_.area_of(line));
    for (const Handle::Kind button : {Handle::Kind::kPin, Handle::Kind::kHide}) {
      const QRect area = button_rect(scene_, line, button);
      const bool under = area.contains(position);
      painter_.fillRect(area, under ? palette_.mid() : palette_.window());
      const QColor ink = under ? palette_.color(QPalette::Text) : ui::theme_colors().muted_text;
      painter_.save();
      painter_.setRenderHint(QPainter::Antialiasing);
      painter_.translate(QRectF(area).center());
      painter_.setPen(QPen(ink, 1.3, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
      if (button == Handle::Kind::kPin) {
        painter_.setBrush(line.pinned ? QBrush(ink) : QBrush());
        painter_.drawPolygon(QPolygonF{{-2, -5}, {2, -5}, {2, -1}, {4, 1.5}, {-4, 1.5}, {-2, -1}});
        painter_.drawLine(QLineF(0, 1.5, 0, 5.5));
      } else {
        painter_.drawLine(QLineF(-3.5, -3.5, 3.5, 3.5));
        painter_.drawLine(QLineF(-3.5, 3.5, 3.5, -3.5));
      }
      painter_.restore();
    }
  }

  QPainter& painter_;
  const QPalette& palette_;
  const Scene& scene_;
  QRect beside_names_;
};

}  // namespace

void paint_overlay(QPainter& painter, const QPalette& palette, const Scene& scene,
                   const PointerState& pointer) {
  OverlayPainter(painter, palette, scene).paint(pointer);
}

}  // namespace sightline::analyzer
