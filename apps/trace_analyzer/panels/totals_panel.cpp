#include "trace_analyzer/panels/totals_panel.h"

#include <QHeaderView>
#include <QTreeWidget>
#include <functional>

#include "base/text.h"
#include "trace_analyzer/model/description.h"
#include "trace_analyzer/timeline/slice_style.h"
#include "ui/plain_text.h"

namespace sightline::analyzer {
namespace {

// A program that numbers its labels has as many names as slices.
constexpr size_t kMostRows = 1000;

// The first column is a name, and the others are figures.
QTreeWidget* make_table(const QStringList& columns, const std::function<void(size_t row)>& choose) {
  auto* table = new QTreeWidget;
  table->setHeaderLabels(columns);
  table->setFrameShape(QFrame::NoFrame);
  table->setRootIsDecorated(false);
  table->setUniformRowHeights(true);
  table->setAlternatingRowColors(true);
  table->header()->setStretchLastSection(false);
  table->header()->setSectionResizeMode(0, QHeaderView::Stretch);
  for (int i = 1; i < columns.size(); ++i)
    table->headerItem()->setTextAlignment(i, Qt::AlignRight | Qt::AlignVCenter);
  const auto on_row = [choose](const QModelIndex& index) { choose(index.row()); };
  QObject::connect(table, &QTreeWidget::clicked, on_row);
  QObject::connect(table, &QTreeWidget::activated, on_row);
  return table;
}

void add_row(QTreeWidget& table, ui::Work work, const std::vector<std::string>& cells) {
  auto* item = new QTreeWidgetItem(&table);
  item->setData(0, Qt::DecorationRole, ui::color_of(work));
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
  for (const SliceTotals& entry : std::span(totals).first(std::min(totals.size(), kMostRows))) {
    add_row(*table, work_of({entry.name, category}),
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
  for (const Hitch& hitch : std::span(hitches).first(std::min(hitches.size(), kMostRows))) {
    add_row(*table, ui::Work::kProblem,
            {concat("Frame ", hitch.frame), milliseconds_text(hitch.ms), milliseconds_text(hitch.median_ms)});
  }
  addTab(table, tab_title("Hitches", hitches.size(), "first"));
}

}  // namespace sightline::analyzer
