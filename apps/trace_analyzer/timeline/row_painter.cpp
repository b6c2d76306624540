#include "trace_analyzer/timeline/row_painter.h"

#include <QPainter>
#include <QRegularExpression>

#include "base/text.h"
#include "trace_analyzer/model/slice_layout.h"
#include "trace_analyzer/timeline/slice_style.h"
#include "ui/plain_text.h"

namespace sightline::analyzer {
namespace {

constexpr int kTextPadding = 4;
constexpr int kLeastTextWidth = 26;
// Narrower boxes have no room for a gap or a pattern.
constexpr int kLeastDetailWidth = 4;

QColor fill_of(const Document& document, SliceRef slice) {
  const bool is_hitch = document.hitches_by_slice.contains(slice);
  return ui::color_of(is_hitch ? ui::Work::kProblem : work_of(document.store.name(slice)));
}

// A hollow diamond: it has a place, but no length.
void paint_untimed(QPainter& painter, const QRectF& box, const QColor& color) {
  constexpr double kRadius = 4.5;
  const QPointF centre = box.center();
  const QPointF corners[] = {centre + QPointF(0, -kRadius), centre + QPointF(kRadius, 0),
                             centre + QPointF(0, kRadius), centre + QPointF(-kRadius, 0)};
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(color, 1.5));
  painter.setBrush(Qt::NoBrush);
  painter.drawPolygon(corners, std::size(corners));
  painter.restore();
}

// "Draw…" tells more than "vkCm…".
QString shortened(QString name, const QFontMetrics& metrics, int room) {
  if (metrics.horizontalAdvance(name) <= room) return name;
  static const QRegularExpression vulkan_prefix("^vk(Cmd|Queue)?(?=[A-Z])");
  return metrics.elidedText(name.remove(vulkan_prefix), Qt::ElideRight, room);
}

void paint_caption(QPainter& painter, const QRectF& box, const QString& name, const QString& duration) {
  const QRectF area = box.adjusted(kTextPadding, 0, -kTextPadding, 0);
  const QFontMetrics metrics = painter.fontMetrics();
  const int room = static_cast<int>(area.width());
  const int name_width = metrics.horizontalAdvance(name) + 2 * kTextPadding;
  constexpr int kFlags = Qt::AlignVCenter | Qt::TextSingleLine;
  painter.drawText(area, kFlags, shortened(name, metrics, room));
  if (name_width + metrics.horizontalAdvance(duration) > room) return;
  painter.setOpacity(0.75);
  painter.drawText(area.adjusted(name_width, 0, 0, 0), kFlags, duration);
  painter.setOpacity(1);
}

void paint_slice(QPainter& painter, const Scene& scene, SliceRef slice, QRectF box) {
  const Store& store = scene.document->store;
  const int64_t duration = store.time(slice).duration();
  QColor fill = fill_of(*scene.document, slice);
  if (scene.hovered == slice) fill = fill.lighter(115);
  if (duration == 0 && has_flag(store, slice, "untimed")) return paint_untimed(painter, box, fill);
  if (box.width() < kLeastDetailWidth) return painter.fillRect(box, fill);

  box.adjust(0, 0, -1, 0);
  painter.fillRect(box, fill);
  const QColor ink = ui::text_color_on(fill);
  const bool coarse = has_flag(store, slice, "coarse");
  if (coarse || has_flag(store, slice, "cut")) {
    painter.fillRect(box, QBrush(QColor(ink.red(), ink.green(), ink.blue(), 80), Qt::BDiagPattern));
  }
  if (has_flag(store, slice, "estimated_alignment")) {
    painter.setPen(QPen(ink, 2, Qt::DotLine, Qt::FlatCap));
    painter.drawLine(box.bottomLeft() - QPointF(0, 1), box.bottomRight() - QPointF(0, 1));
  }
  if (box.width() < kLeastTextWidth) return;
  painter.setPen(ink);
  paint_caption(painter, box, ui::to_display(store.name(slice).text),
                ui::to_display(concat(coarse ? "≈ " : "", format_duration(duration))));
}

}  // namespace

void paint_row(QPainter& painter, const Scene& scene, const Line& line) {
  // Laid out in the screen's own pixels, to be sharp at any scale.
  const double scale = painter.device()->devicePixelRatioF();
  TimeWindow window = scene.window;
  window.set_width(qRound(window.width() * scale));
  const Row& row = scene.document->store.row({line.track, line.row});
  int previous_right = -1;
  bool dimmed = false;
  for (const SliceBox& box : lay_out_row(row, window)) {
    // Stripes keep a crowd of slices too thin for gaps from passing for one long slice.
    dimmed = !dimmed && box.left == previous_right && box.right - box.left < kLeastDetailWidth * scale;
    previous_right = box.right;
    painter.setOpacity(dimmed ? 0.6 : 1);
    paint_slice(painter, scene, {line.track, line.row, box.index},
                QRectF(kNameColumnWidth + box.left / scale, scene.top_of(line) + 1,
                       (box.right - box.left) / scale, scene.layout.line_height() - 2));
  }
  painter.setOpacity(1);
}

}  // namespace sightline::analyzer
