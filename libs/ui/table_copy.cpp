#include "ui/table_copy.h"

#include <QAbstractItemView>
#include <QAction>
#include <QClipboard>
#include <QGuiApplication>
#include <vector>

namespace sightline::ui {
namespace {

template <class DataForRole>
QString copied_value(const DataForRole& data) {
  const QVariant special = data(kCopyRole);
  return spreadsheet_cell((special.isValid() ? special : data(Qt::DisplayRole)).toString());
}

void copy_rows(const QAbstractItemModel& model, const QItemSelection& selection) {
  std::vector<bool> wanted(model.rowCount(), selection.isEmpty());
  for (const QItemSelectionRange& range : selection) {
    for (int row = range.top(); row <= range.bottom(); ++row) wanted[row] = true;
  }
  std::vector<int> columns;
  QStringList cells;
  for (int column = 0; column < model.columnCount(); ++column) {
    const QString heading =
        copied_value([&](int role) { return model.headerData(column, Qt::Horizontal, role); });
    if (heading.isEmpty()) continue;
    columns.push_back(column);
    cells << heading;
  }
  QString text = cells.join('\t') + '\n';
  for (int row = 0; row < model.rowCount(); ++row) {
    if (!wanted[row]) continue;
    cells.clear();
    for (const int column : columns)
      cells << copied_value([&](int role) { return model.index(row, column).data(role); });
    text += cells.join('\t') + '\n';
  }
  QGuiApplication::clipboard()->setText(text);
}

}  // namespace

QString spreadsheet_cell(const QString& text) {
  QString cell = text;
  for (QChar& letter : cell) {
    if (letter.category() == QChar::Other_Control || letter == QChar::LineSeparator ||
        letter == QChar::ParagraphSeparator) {
      letter = ' ';
    }
  }
  const QStringView trimmed = QStringView(cell).trimmed();
  if (trimmed.isEmpty() || !QStringView(u"=+-@\"").contains(trimmed.front())) return cell;
  const bool is_negative_number = trimmed.back().isDigit() && trimmed.toDouble() < 0;
  return is_negative_number ? cell : '\'' + cell;
}

void make_copyable(QAbstractItemView& view) {
  QAction* rows = view.addAction("&Copy Selected Rows", QKeySequence::Copy, &view,
                                 [&view] { copy_rows(*view.model(), view.selectionModel()->selection()); });
  QAction* all = view.addAction("Copy Whole &Table", QKeySequence("Ctrl+Shift+A"), &view,
                                [&view] { copy_rows(*view.model(), {}); });
  for (QAction* action : {rows, all}) action->setShortcutContext(Qt::WidgetShortcut);
  view.setContextMenuPolicy(Qt::ActionsContextMenu);
}

}  // namespace sightline::ui
