#include "trace_analyzer/panels/shortcut_sheet.h"

#include <QAction>
#include <QGridLayout>
#include <QHBoxLayout>
#include <QLabel>
#include <QScreen>
#include <QScrollArea>
#include <QScrollBar>
#include <algorithm>
#include <span>

#include "trace_analyzer/panels/panel_support.h"
#include "ui/plain_text.h"

namespace sightline::analyzer {
namespace {

constexpr size_t kSheetColumns = 3;

void add_group(QGridLayout& column, std::span<const ShortcutHelp> rows) {
  QLabel* heading = make_heading(rows.front().heading);
  heading->setContentsMargins(0, 10, 0, 2);
  column.addWidget(heading, column.rowCount(), 0, 1, 2);
  for (const ShortcutHelp& row : rows) {
    QLabel* keys = ui::make_plain_label(row.keys);
    keys->setForegroundRole(QPalette::Link);
    const int line = column.rowCount();
    column.addWidget(keys, line, 0);
    column.addWidget(ui::make_plain_label(row.effect), line, 1);
  }
}

}  // namespace

std::vector<ShortcutHelp> shortcuts_of(const QString& heading, const QList<QAction*>& actions) {
  std::vector<ShortcutHelp> rows;
  for (const QAction* action : actions) {
    QStringList keys;
    for (const QKeySequence& key : action->shortcuts()) keys << key.toString(QKeySequence::NativeText);
    if (!keys.isEmpty()) rows.push_back({heading, keys.join(" or "), action->iconText().remove(QChar(u'…'))});
  }
  return rows;
}

ShortcutSheet::ShortcutSheet(const std::vector<ShortcutHelp>& rows, QWidget* parent) : QDialog(parent) {
  setWindowTitle("Keyboard and Mouse");
  setAttribute(Qt::WA_DeleteOnClose);
  auto* sheet = new QWidget;
  auto* columns = new QHBoxLayout(sheet);
  columns->setContentsMargins(20, 6, 20, 16);
  columns->setSpacing(32);
  QGridLayout* column = nullptr;
  for (auto first = rows.begin(); first != rows.end();) {
    const auto last = std::find_if(first, rows.end(),
                                   [&](const ShortcutHelp& row) { return row.heading != first->heading; });
    const auto middle = static_cast<size_t>(first - rows.begin() + (last - first) / 2);
    if (middle * kSheetColumns / rows.size() >= static_cast<size_t>(columns->count())) {
      column = new QGridLayout;
      column->setHorizontalSpacing(14);
      column->setVerticalSpacing(2);
      column->setAlignment(Qt::AlignTop);
      columns->addLayout(column);
    }
    add_group(*column, {first, last});
    first = last;
  }
  auto* scroller = new QScrollArea;
  scroller->setFrameShape(QFrame::NoFrame);
  scroller->setWidget(sheet);
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(scroller);
  const QSize wanted = sheet->sizeHint() + QSize(scroller->verticalScrollBar()->sizeHint().width(), 0);
  resize(wanted.boundedTo(screen()->availableSize() * 0.92));
}

}  // namespace sightline::analyzer
