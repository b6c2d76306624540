#include "trace_analyzer/panels/totals_panel.h"

#include <QHeaderView>
#include <QPainter>
#include <QStyledItemDelegate>
#include <QTreeWidget>
#include <QtMath>
#include <functional>

#include "base/text.h"
#include "trace_analyzer/model/description.h"
#include "trace_analyzer/timeline/slice_style.h"
#include "ui/plain_text.h"

namespace sightline::analyzer {
namespace {

// A program that numbers its labels has as many names as slices.
constexpr size_t kMostRows = 1000;

constexpr int kShareRole = Qt::UserRole;
constexpr int kWorkRole = Qt::UserRole + 1;

class BarDelegate : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    QStyledItemDelegate::paint(painter, option, index);
    QRect bar = option.rect.adjusted(16, 4, -8, -4);
    bar.setWidth(qCeil(bar.width() * index.data(kShareRole).toDouble()));
    if (bar.width() > 0)
      painter->fillRect(bar, ui::color_of(static_cast<ui::Work>(index.data(kWorkRole).toInt())));
  }
};

// The first column is a name, and the others are figures. A column of bars follows them.
QTreeWidget* make_table(const QStringList& columns, const std::function<void(size_t row)>& choose) {
  auto* table = new QTreeWidget;
  table->setHeaderLabels(columns + QStringList{""});
  table->setItemDelegateForColumn(static_cast<int>(columns.size()), new BarDelegate(table));
  table->setFrameShape(QFrame::NoFrame);
  table->setRootIsDecorated(false);
  table->setUniformRowHeights(true);
  table->setAlternatingRowColors(true);
  table->header()->setDefaultSectionSize(6 * table->fontMetrics().height());
  table->header()->setStretchLastSection(false);
  for (const int column : {0, table->columnCount() - 1}) {
    table->header()->setSectionResizeMode(column, QHeaderView::Stretch);
  }
  for (int i = 1; i < columns.size(); ++i)
    table->headerItem()->setTextAlignment(i, Qt::AlignRight | Qt::AlignVCenter);
  const auto on_row = [choose](const QModelIndex& index) { choose(index.row()); };
  QObject::connect(table, &QTreeWidget::clicked, on_row);
  QObject::connect(table, &QTreeWidget::activated, on_row);
  return table;
}

void add_row(QTreeWidget& table, ui::Work work, double share, const std::vector<std::string>& cells) {
  auto* item = new QTreeWidgetItem(&table);
  item->setData(table.columnCount() - 1, kShareRole, share);
  item->setData(table.columnCount() - 1, kWorkRole, static_cast<int>(work));
  item->setSizeHint(0, {0, table.fontMetrics().height() + 6});
  for (int i = 0; i < static_cast<int>(cells.size()); ++i) {
    item->setText(i, ui::to_display(cells[i]));
    if (i > 0) item->setTextAlignment(i, Qt::AlignRight | Qt::AlignVCenter);
  }
}

QString tab_title(const QString& title, size_t rows, const char* which) {
  if (rows <= kMostRows) return title;
  return QString("%1 (%2 %3 of %4)").arg(title, which).arg(kMostRows).arg(rows);
}

}  // namespace

TotalsPanel::TotalsPanel(const Document& document, QWidget* parent) : QTabWidget(parent) {
  setDocumentMode(true);
  add_totals("GPU passes", document, category::kPass);
  add_totals("Labels", document, category::kLabel);
  add_totals("GPU commands", document, category::kCommand);
  add_totals("Vulkan calls", document, category::kApi);
  add_hitches(document.hitches);
}

void TotalsPanel::add_totals(const QString& title, const Document& document, std::string_view category) {
  const std::vector<SliceTotals>& totals = document.totals.at(category);
  if (totals.empty()) return;
  QTreeWidget* table = make_table({"Name", "Count", "Total", "Mean", "Longest"},
                                  [this, totals](size_t row) { emit slice_chosen(totals[row].longest); });
  const auto greatest = static_cast<double>(std::max<int64_t>(1, totals.front().total_ns.value_or(0)));
  for (const SliceTotals& entry : std::span(totals).first(std::min(totals.size(), kMostRows))) {
    add_row(*table, work_of({entry.name, category}),
            static_cast<double>(entry.total_ns.value_or(0)) / greatest,
            {concat(entry.name, entry.untimed != 0 ? concat("  (", entry.untimed, " untimed)") : ""),
             concat(entry.count), duration_text(entry.total_ns), duration_text(entry.mean_ns),
             duration_text(entry.max_ns)});
  }
  addTab(table, tab_title(title, totals.size(), "top"));
}

void TotalsPanel::add_hitches(const std::vector<Hitch>& hitches) {
  if (hitches.empty()) return;
  QTreeWidget* table = make_table({"Frame", "Time", "Usual"},
                                  [this, hitches](size_t row) { emit frame_chosen(hitches[row].index); });
  double longest = 0;
  for (const Hitch& hitch : hitches) longest = std::max(longest, hitch.ms);
  for (const Hitch& hitch : std::span(hitches).first(std::min(hitches.size(), kMostRows))) {
    add_row(*table, ui::Work::kProblem, hitch.ms / longest,
            {concat("Frame ", hitch.frame), milliseconds_text(hitch.ms), milliseconds_text(hitch.median_ms)});
  }
  addTab(table, tab_title("Hitches", hitches.size(), "first"));
}

}  // namespace sightline::analyzer
