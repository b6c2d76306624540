#include "trace_analyzer/timeline/scene_painter.h"

#include <QPainter>
#include <QPainterPath>
#include <QWidget>
#include <algorithm>

#include "base/text.h"
#include "trace_analyzer/model/description.h"
#include "trace_analyzer/model/navigation.h"
#include "trace_analyzer/model/slice_layout.h"
#include "trace_analyzer/timeline/row_painter.h"
#include "ui/plain_text.h"
#include "ui/theme.h"

namespace sightline::analyzer {
namespace {

constexpr int kPadding = 8;
constexpr int kIndent = 22;
constexpr int kTextFlags = Qt::AlignVCenter | Qt::TextSingleLine;

class ScenePainter {
 public:
  ScenePainter(QWidget& widget, const Scene& scene)
      : painter_(&widget),
        palette_(widget.palette()),
        scene_(scene),
        store_(scene.document->store),
        area_(widget.rect()),
        body_(area_.adjusted(0, scene.ruler_height(), 0, 0)),
        plot_(body_.adjusted(kNameColumnWidth, 0, 0, 0)) {}

  void paint() {
    painter_.fillRect(area_, palette_.base());
    painter_.fillRect(0, 0, kNameColumnWidth, area_.height(), palette_.alternateBase());
    painter_.fillRect(kNameColumnWidth - 1, 0, 1, area_.height(), ui::theme_colors().grid);
    paint_frame_boundaries();
    for (const Line& line : scene_.layout.lines_between(scene_.scroll, scene_.scroll + body_.height())) {
      painter_.setClipRect(body_);
      if (line.kind == Line::Kind::kRow) {
        paint_track_name(line);
        painter_.setClipRect(plot_);
        paint_row(painter_, scene_, line);
      } else {
        paint_heading(line);
      }
    }
    painter_.setClipRect(plot_);
    if (scene_.selected) paint_selection(*scene_.selected);
    painter_.setClipping(false);
    paint_ruler();
    if (scene_.measured) paint_measurement(*scene_.measured);
  }

 private:
  QRect band_of(const Line& line) const {
    return {0, scene_.top_of(line), area_.width(), scene_.layout.line_height()};
  }

  void paint_text(const QRect& area, const std::string& text, const QColor& color) {
    painter_.setPen(color);
    painter_.drawText(area, kTextFlags,
                      painter_.fontMetrics().elidedText(ui::to_display(text), Qt::ElideMiddle, area.width()));
  }

  void paint_frame_boundaries() {
    constexpr int kLeastFrameWidth = 24;
    const Track* frames = store_.main_frames();
    if (frames == nullptr) return;
    for (const SliceBox& box : lay_out_row(frames->rows.front(), scene_.window)) {
      if (box.right - box.left < kLeastFrameWidth) continue;
      for (const int edge : {box.left, box.right}) {
        if (edge == scene_.window.width()) continue;
        painter_.fillRect(kNameColumnWidth + edge - 1, plot_.top(), 1, plot_.height(),
                          ui::theme_colors().grid);
      }
    }
  }

  void paint_track_name(const Line& line) {
    if (line.row != 0) return;
    const QRect area(kIndent, scene_.top_of(line), kNameColumnWidth - kIndent - kPadding,
                     scene_.layout.line_height());
    paint_text(area, title_of(store_, line), palette_.color(QPalette::Text));
  }

  void paint_heading(const Line& line) {
    const QRect band = band_of(line);
    const bool is_process = line.kind == Line::Kind::kProcess;
    painter_.fillRect(band.adjusted(0, 1, 0, -1), is_process ? palette_.mid() : palette_.window());
    painter_.save();
    QFont font = painter_.font();
    font.setBold(true);
    painter_.setFont(font);
    paint_text(band.adjusted(kIndent, 0, -kPadding, 0), title_of(store_, line),
               palette_.color(QPalette::Text));
    paint_triangle(QPointF(kIndent / 2.0, band.center().y() + 1), line.collapsed ? 0 : 90,
                   ui::theme_colors().muted_text);
    painter_.restore();
  }

  // At 0 degrees it points to the right.
  void paint_triangle(QPointF centre, double degrees, const QColor& color) {
    constexpr QPointF kCorners[] = {{4, 0}, {-3, 4}, {-3, -4}};
    painter_.save();
    painter_.setRenderHint(QPainter::Antialiasing);
    painter_.translate(centre);
    painter_.rotate(degrees);
    painter_.setPen(Qt::NoPen);
    painter_.setBrush(color);
    painter_.drawPolygon(kCorners, std::size(kCorners));
    painter_.restore();
  }

  void paint_outline(SliceRef slice, int thickness) {
    if (scene_.layout.line_of(slice).collapsed) return;
    painter_.setPen(QPen(palette_.text(), thickness, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
    painter_.drawRect(scene_.rect_of(slice).adjusted(-1, thickness > 1 ? 0 : -1, 0, 0));
  }

  void paint_selection(SliceRef selected) {
    for (const Flow& link : submit_links(store_, selected)) {
      paint_outline(link.from == selected ? link.to : link.from, 1);
      paint_arrow(scene_.rect_of(link.from), scene_.rect_of(link.to));
    }
    paint_outline(selected, 2);
  }

  // From the start of the submit to the start of the work, arriving from the side on which the submit lies.
  void paint_arrow(const QRectF& from, const QRectF& to) {
    constexpr double kHeadLength = 5;
    const bool upwards = to.top() < from.top();
    const QPointF start(from.left() + 0.5, upwards ? from.top() : from.bottom());
    const QPointF end(to.left() + 0.5, upwards ? to.bottom() + kHeadLength : to.top() - kHeadLength);
    const double middle = (start.y() + end.y()) / 2;
    QPainterPath path(start);
    path.cubicTo({start.x(), middle}, {end.x(), middle}, end);
    painter_.setRenderHint(QPainter::Antialiasing);
    // A halo keeps it legible over slices of any colour.
    painter_.strokePath(path, QPen(palette_.base(), 3.5));
    painter_.strokePath(path, QPen(palette_.text(), 1.5));
    painter_.setRenderHint(QPainter::Antialiasing, false);
    paint_triangle(end, upwards ? -90 : 90, palette_.color(QPalette::Text));
  }

  void paint_ruler() {
    const QRect ruler(0, 0, area_.width(), scene_.ruler_height());
    const QColor muted = ui::theme_colors().muted_text;
    painter_.fillRect(ruler, palette_.base());
    painter_.fillRect(0, ruler.bottom(), ruler.width(), 1, ui::theme_colors().grid);
    paint_text(QRect(kPadding, 0, kNameColumnWidth - 2 * kPadding, ruler.height()),
               format_duration(scene_.window.visible().duration()) + " in view", muted);
    painter_.setClipRect(ruler.adjusted(kNameColumnWidth, 0, 0, 0));
    const int spacing = painter_.fontMetrics().horizontalAdvance("00000.00000 ms");
    for (const RulerTick& tick : ruler_ticks(scene_.window, spacing)) {
      if (tick.x < 0) continue;
      const int x = kNameColumnWidth + static_cast<int>(tick.x);
      const int length = tick.label.empty() ? 3 : ruler.height() - 4;
      painter_.fillRect(x, ruler.bottom() - length, 1, length, muted);
      const QString label = ui::to_display(tick.label);
      // Half a number would read as another number.
      if (x + 4 + painter_.fontMetrics().horizontalAdvance(label) <= ruler.right()) {
        painter_.drawText(x + 4, ruler.bottom() - 6, label);
      }
    }
  }

  void paint_measurement(Interval time) {
    const QRect visible = area_.adjusted(kNameColumnWidth, 0, 0, 0);
    const auto left = static_cast<int>(scene_.x_of(time.start));
    const QRect range(left, 0, static_cast<int>(scene_.x_of(time.end)) - left + 1, area_.height());
    if (!range.intersects(visible)) return;
    painter_.setClipRect(visible);
    QColor tint = palette_.color(QPalette::Link);
    for (const int edge : {range.left(), range.right()}) painter_.fillRect(edge, 0, 1, area_.height(), tint);
    tint.setAlpha(36);
    painter_.fillRect(range, tint);

    const QString text = ui::to_display(format_duration(time.duration()));
    QRect label(0, 0, painter_.fontMetrics().horizontalAdvance(text) + 2 * kPadding,
                scene_.ruler_height() - 1);
    label.moveLeft(range.intersected(visible).center().x() - label.width() / 2);
    painter_.fillRect(label, palette_.highlight());
    painter_.setPen(palette_.color(QPalette::HighlightedText));
    painter_.drawText(label, Qt::AlignCenter, text);
  }

  QPainter painter_;
  const QPalette& palette_;
  const Scene& scene_;
  const Store& store_;
  QRect area_;
  // Below the ruler; and of that, the part beside the names.
  QRect body_;
  QRect plot_;
};

}  // namespace

void paint_scene(QWidget& widget, const Scene& scene) {
  ScenePainter(widget, scene).paint();
}

std::string title_of(const Store& store, const Line& line) {
  const TrackInfo& info = store.tracks()[line.track].info;
  if (line.kind == Line::Kind::kProcess) return process_title(store.processes()[info.process]);
  return line.kind == Line::Kind::kGroup ? info.group : info.name;
}

}  // namespace sightline::analyzer
