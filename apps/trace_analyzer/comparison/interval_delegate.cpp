#include "trace_analyzer/comparison/interval_delegate.h"

#include <QPainter>
#include <algorithm>
#include <cmath>

#include "compare/wording.h"
#include "trace_analyzer/comparison/change_model.h"
#include "ui/theme.h"

namespace sightline::analyzer {
namespace {

QColor color_of_change(const diff::Change& change) {
  if (change.outcome == diff::Outcome::kWithinNoise || change.is_negligible)
    return ui::theme_colors().muted_text;
  return ui::color_of(change.outcome == diff::Outcome::kSlower ? ui::Work::kProblem : ui::Work::kCpu);
}

}  // namespace

void IntervalDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                             const QModelIndex& index) const {
  QStyledItemDelegate::paint(painter, option, index);
  const QRectF area = QRectF(option.rect).adjusted(14, 0, -14, 0);
  const auto place_of = [&](double percent) {
    return std::log(std::max(1 + percent / 100, 1e-9)) / std::log(model_.widest_ratio());
  };
  const auto x_of = [&](double percent) {
    return area.center().x() + std::clamp(place_of(percent), -1.0, 1.0) * area.width() / 2;
  };
  const bool is_selected = option.state.testFlag(QStyle::State_Selected);
  const QColor selected_text = option.palette.color(QPalette::HighlightedText);
  const auto draw_line_at = [&](double percent, Qt::PenStyle style) {
    painter->setPen(QPen(is_selected ? selected_text : ui::theme_colors().muted_text, 1, style));
    painter->drawLine(qRound(x_of(percent)), option.rect.top(), qRound(x_of(percent)), option.rect.bottom());
  };
  painter->save();
  draw_line_at(0, Qt::SolidLine);
  if (place_of(model_.limit()) <= 1) draw_line_at(model_.limit(), Qt::DashLine);

  const diff::Change& change = model_.change_at(index);
  if (const std::optional<diff::Estimate> estimate = diff::shown_estimate(change)) {
    const QColor color = is_selected ? selected_text : color_of_change(change);
    QColor pale = color;
    pale.setAlphaF(0.45F);
    const double y = area.center().y();
    const double radius = area.height() / 6;
    const double low = x_of(estimate->low_percent);
    const double high = x_of(estimate->high_percent);
    painter->setRenderHint(QPainter::Antialiasing);
    painter->fillRect(QRectF(low, y - radius, high - low, 2 * radius), pale);
    painter->setPen(Qt::NoPen);
    painter->setBrush(color);
    if (std::abs(place_of(estimate->percent)) <= 1)
      painter->drawEllipse({x_of(estimate->percent), y}, radius + 0.5, radius + 0.5);
    // An arrowhead says that the interval goes on beyond the axis.
    const auto draw_arrowhead = [&](double x, double length) {
      painter->drawPolygon(
          QPolygonF({QPointF(x, y - 1.6 * radius), QPointF(x + length, y), QPointF(x, y + 1.6 * radius)}));
    };
    if (place_of(estimate->low_percent) < -1) draw_arrowhead(low, -8);
    if (place_of(estimate->high_percent) > 1) draw_arrowhead(high, 8);
  }
  painter->restore();
}

}  // namespace sightline::analyzer
