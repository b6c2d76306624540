#include "ui/plain_text.h"

#include <QFile>
#include <QLabel>

#include "base/text.h"

namespace sightline::ui {

QString to_display(std::string_view text) {
  return QString::fromStdString(to_printable(text));
}

std::string to_path(const QString& path) {
  return QFile::encodeName(path).toStdString();
}

QString from_path(const std::string& path) {
  return QFile::decodeName(path.c_str());
}

QLabel* make_plain_label(const QString& text, QWidget* parent) {
  auto* label = new QLabel(parent);
  label->setTextFormat(Qt::PlainText);
  label->setText(text);
  return label;
}

QString plain_tooltip(const QString& text) {
  if (text.isEmpty()) return {};
  return "<p style='white-space:pre'>" + text.toHtmlEscaped() + "</p>";
}

}  // namespace sightline::ui
