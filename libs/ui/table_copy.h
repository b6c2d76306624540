// Copying tables as tab-separated text that a spreadsheet takes for text and numbers, never for formulas.
#pragma once

#include <QString>

class QAbstractItemView;

namespace sightline::ui {

// What a model's cell or heading gives for this role is copied in place of what it shows: say, a bare
// number, with its unit in the heading. A column whose heading is empty is left out.
constexpr int kCopyRole = Qt::UserRole + 100;

// One line without tabs. An apostrophe goes before whatever a spreadsheet would work out or unquote.
QString spreadsheet_cell(const QString& text);

// Gives a view of a flat model Ctrl+C and a context menu, which copy the headings with the selected rows
// or with all rows.
void make_copyable(QAbstractItemView& view);

}  // namespace sightline::ui
