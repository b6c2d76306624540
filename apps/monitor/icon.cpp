#include "monitor/icon.h"

#include <QPainter>
#include <QPixmap>

namespace sightline::monitor {
namespace {

QPixmap paint_icon(int size) {
  QPixmap pixmap(size, size);
  pixmap.fill(Qt::transparent);
  QPainter painter(&pixmap);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.scale(size / 64.0, size / 64.0);
  const auto shape = [&painter](const QRectF& bounds, double radius, QRgb colour) {
    painter.setBrush(QColor(colour));
    painter.drawRoundedRect(bounds, radius, radius);
  };
  shape({2, 2, 60, 60}, 13, 0x1d2530);
  shape({10, 14, 28, 10}, 2.5, 0x56b4e9);
  shape({18, 27, 36, 10}, 2.5, 0xe69f00);
  shape({26, 40, 22, 10}, 2.5, 0x2fbf94);
  shape({30, 8, 4, 48}, 2, 0xffffff);
  return pixmap;
}

}  // namespace

QIcon application_icon() {
  QIcon icon;
  for (const int size : {16, 32, 64, 128}) icon.addPixmap(paint_icon(size));
  return icon;
}

}  // namespace sightline::monitor
