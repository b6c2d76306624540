#include "monitor/widgets/labels.h"

#include <QPainter>

#include "ui/plain_text.h"
#include "ui/theme.h"

namespace sightline::monitor {

QLabel* make_heading(const QString& text, QWidget* buddy) {
  QLabel* label = ui::make_plain_label(text);
  QFont font = label->font();
  font.setBold(true);
  label->setFont(font);
  if (buddy != nullptr) label->setBuddy(buddy);
  return label;
}

void paint_empty_hint(QWidget* view, const QString& text) {
  QPainter painter(view);
  painter.setPen(ui::theme_colors().muted_text);
  painter.drawText(view->rect().adjusted(24, 0, -24, 0), Qt::AlignCenter | Qt::TextWordWrap, text);
}

StatusLine::StatusLine() {
  setTextFormat(Qt::PlainText);
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
}

void StatusLine::show_text(const QString& text, Tone tone) {
  if (text == this->text() && tone == tone_) return;
  tone_ = tone;
  setText(text);
  setToolTip(ui::plain_tooltip(text));
  update();
}

void StatusLine::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  if (tone_ == Tone::kMuted) painter.setPen(ui::theme_colors().muted_text);
  if (tone_ == Tone::kError) painter.setPen(ui::theme_colors().error_text);
  painter.drawText(rect(), static_cast<int>(alignment()),
                   fontMetrics().elidedText(text(), Qt::ElideRight, width()));
}

}  // namespace sightline::monitor
