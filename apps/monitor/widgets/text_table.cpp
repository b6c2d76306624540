#include "monitor/widgets/text_table.h"

#include <QHeaderView>

#include "ui/plain_text.h"

namespace sightline::monitor {
namespace {

QStringList titles_of(const std::vector<TextTable::Column>& columns) {
  QStringList titles;
  for (const TextTable::Column& column : columns) titles += column.title;
  return titles;
}

}  // namespace

TextTable::TextTable(const QString& name, const std::vector<Column>& columns)
    : HintedTable(titles_of(columns)) {
  setAccessibleName(name);
  for (const Column& column : columns) {
    const int index = static_cast<int>(alignments_.size());
    alignments_.push_back(Qt::AlignVCenter | (column.is_figure ? Qt::AlignRight : Qt::AlignLeft));
    headerItem()->setTextAlignment(index, alignments_.back());
    if (column.width_in_digits == 0) {
      header()->setSectionResizeMode(index, QHeaderView::Stretch);
    } else {
      setColumnWidth(index, column.width_in_digits * fontMetrics().horizontalAdvance('0'));
    }
  }
}

void TextTable::set_row(int row, const QStringList& cells, const QString& tooltip) {
  QTreeWidgetItem& item = *topLevelItem(row);
  item.setSizeHint(0, {0, fontMetrics().height() + 6});
  for (int column = 0; column < columnCount(); ++column) {
    const QString& whole = tooltip.isEmpty() ? cells[column] : tooltip;
    item.setText(column, cells[column]);
    item.setTextAlignment(column, alignments_[static_cast<size_t>(column)]);
    item.setToolTip(column, whole.isEmpty() ? whole : ui::plain_tooltip(whole));
  }
}

int TextTable::selected_row() const {
  const QModelIndexList selected = selectedIndexes();
  return selected.isEmpty() ? -1 : selected.front().row();
}

void TextTable::select_row(int row) {
  if (row == selected_row()) return;
  const QSignalBlocker quiet(this);
  row < 0 ? clearSelection() : setCurrentItem(topLevelItem(row));
}

}  // namespace sightline::monitor
