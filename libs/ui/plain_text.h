// Qt guesses whether a string is HTML. Names from programs and files go through these, and stay text.
#pragma once

#include <QString>
#include <string>
#include <string_view>

class QLabel;
class QWidget;

namespace sightline::ui {

// From UTF-8, with control characters replaced.
QString to_display(std::string_view text);
// File names keep their bytes, in both directions.
std::string to_path(const QString& path);
QString from_path(const std::string& path);

QLabel* make_plain_label(const QString& text = {}, QWidget* parent = nullptr);
// Shows `text` literally, line breaks included. Tooltips have no plain mode, so it is escaped.
QString plain_tooltip(const QString& text);

}  // namespace sightline::ui
