#include "monitor/options/expression_field.h"

#include <QFontDatabase>
#include <QPainter>
#include <QRegularExpression>

#include "base/condition.h"
#include "ui/plain_text.h"
#include "ui/theme.h"

namespace sightline::monitor {

ExpressionField::ExpressionField(const QString& expression) : QLineEdit(expression) {
  setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
  setPlaceholderText("frame_ms > 33 && draws > 100");
  connect(this, &QLineEdit::textChanged, this, [this] { check(); });
  check();
}

void ExpressionField::check() {
  static const QRegularExpression column(R"(column (\d+))");
  const QByteArray bytes = text().toUtf8();
  const auto condition = Condition::parse(bytes.toStdString());
  mistake_ = condition || text().isEmpty() ? QString() : ui::to_display(condition.error().message);
  place_.reset();
  if (const QRegularExpressionMatch match = column.match(mistake_); match.hasMatch()) {
    place_ = QString::fromUtf8(bytes.left(match.captured(1).toInt() - 1)).size();
  }
  setAccessibleDescription(mistake_);
}

void ExpressionField::paintEvent(QPaintEvent* event) {
  QLineEdit::paintEvent(event);
  if (!place_) return;
  static const QRegularExpression word(R"(^\w+)");
  const QFontMetricsF metrics(font());
  // Measured from the cursor, since the text may have scrolled.
  const double left = QRectF(cursorRect()).center().x() + metrics.horizontalAdvance(text().left(*place_)) -
                      metrics.horizontalAdvance(text().left(cursorPosition()));
  const double width = std::max(metrics.horizontalAdvance(word.match(text().mid(*place_)).captured()),
                                metrics.horizontalAdvance('0'));
  QColor colour = ui::theme_colors().error_text;
  QPainter painter(this);
  painter.fillRect(QRectF(left, height() - 4, width, 2), colour);
  colour.setAlpha(50);
  painter.fillRect(QRectF(left, 3, width, height() - 7), colour);
}

}  // namespace sightline::monitor
