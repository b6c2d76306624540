#include "trace_analyzer/comparison/dense_table.h"

#include <QHeaderView>
#include <QTableView>

#include "ui/table_copy.h"

namespace sightline::analyzer {

void set_up_dense_table(QTableView& table, const QString& name) {
  table.setObjectName(name);
  table.setAccessibleName(name);
  table.setFrameShape(QFrame::NoFrame);
  table.setShowGrid(false);
  table.setWordWrap(false);
  table.setAlternatingRowColors(true);
  table.setTabKeyNavigation(false);
  table.setSelectionBehavior(QTableView::SelectRows);
  table.setHorizontalScrollMode(QTableView::ScrollPerPixel);
  table.verticalHeader()->hide();
  table.verticalHeader()->setMinimumSectionSize(1);
  table.verticalHeader()->setDefaultSectionSize(table.fontMetrics().height() + 5);
  table.horizontalHeader()->setHighlightSections(false);
  table.horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
  table.setSortingEnabled(true);
  ui::make_copyable(table);
}

}  // namespace sightline::analyzer
