#include "monitor/widgets/hinted_table.h"

#include <QHeaderView>

#include "monitor/widgets/labels.h"

namespace sightline::monitor {
namespace {

void align_figures(QTreeWidgetItem& row, int columns) {
  for (int column = 1; column < columns; ++column) {
    row.setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
  }
}

}  // namespace

HintedTable::HintedTable(const QStringList& columns) {
  setHeaderLabels(columns);
  align_figures(*headerItem(), columnCount());
  setRootIsDecorated(false);
  setUniformRowHeights(true);
  setAllColumnsShowFocus(true);
  setTextElideMode(Qt::ElideMiddle);
  header()->setStretchLastSection(false);
  header()->setSectionsMovable(false);
  header()->setDefaultSectionSize(fontMetrics().horizontalAdvance("Runs/frame") + 14);
  header()->setSectionResizeMode(0, QHeaderView::Stretch);
}

void HintedTable::set_hint(const QString& hint) {
  if (std::exchange(hint_, hint) != hint) viewport()->update();
}

void HintedTable::set_row_count(int count) {
  if ((count == 0) != (topLevelItemCount() == 0)) viewport()->update();
  while (topLevelItemCount() > count) delete takeTopLevelItem(topLevelItemCount() - 1);
  while (topLevelItemCount() < count) align_figures(*new QTreeWidgetItem(this), columnCount());
}

void HintedTable::paintEvent(QPaintEvent* event) {
  QTreeWidget::paintEvent(event);
  if (topLevelItemCount() == 0) paint_empty_hint(viewport(), hint_);
}

}  // namespace sightline::monitor
