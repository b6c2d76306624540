#include "trace_analyzer/panels/figure_table.h"

#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <QStyledItemDelegate>
#include <QtMath>
#include <utility>

#include "trace_analyzer/comparison/dense_table.h"
#include "trace_analyzer/panels/figure_model.h"
#include "trace_analyzer/panels/panel_support.h"

namespace sightline::analyzer {
namespace {

class BarDelegate : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    QStyledItemDelegate::paint(painter, option, index);
    QRect bar = option.rect.adjusted(12, 5, -8, -5);
    bar.setWidth(qCeil(bar.width() * index.data(FigureModel::kBarLengthRole).toDouble()));
    if (bar.width() > 0) painter->fillRect(bar, index.data(FigureModel::kBarColorRole).value<QColor>());
  }
};

}  // namespace

FigureTable::FigureTable(const QString& name, QWidget* parent)
    : QTableView(parent), model_(new FigureModel(this)) {
  setModel(model_);
  set_up_dense_table(*this, name);
  setItemDelegate(new BarDelegate(this));
  setEditTriggers(DoubleClicked);
  horizontalHeader()->setMinimumSectionSize(4 * fontMetrics().height());
  connect(this, &QTableView::clicked, this, [this](const QModelIndex& index) {
    // With these the click only adds to what is to be copied.
    if (QGuiApplication::keyboardModifiers().testAnyFlags(Qt::ShiftModifier | Qt::ControlModifier)) return;
    emit row_chosen(model_->row_at(index));
  });
}

void FigureTable::set_table(Table table) {
  const size_t columns_before = model_->table().columns.size();
  model_->set_table(std::move(table));
  const std::vector<Column>& columns = model_->table().columns;
  horizontalHeader()->setVisible(model_->table().row_count != 0);
  if (columns.size() == columns_before) return;
  const int line = fontMetrics().height();
  bool stretched = false;
  for (int i = 0; i < std::ssize(columns); ++i) {
    const Column::Kind kind = columns[i].kind;
    const bool stretches = kind == Column::Kind::kText && !std::exchange(stretched, true);
    horizontalHeader()->setSectionResizeMode(i, stretches ? QHeaderView::Stretch : QHeaderView::Interactive);
    const bool wide = kind == Column::Kind::kText || kind == Column::Kind::kMoment;
    setColumnWidth(i, std::max(wide ? 9 * line : 11 * line / 2, horizontalHeader()->sectionSizeHint(i)));
  }
  if (model_->table().color) setColumnWidth(static_cast<int>(columns.size()), 9 * line);
}

void FigureTable::set_placeholder(const QString& text) {
  placeholder_ = text;
  viewport()->update();
}

std::vector<size_t> FigureTable::selected_rows() const {
  std::vector<size_t> rows;
  for (const QModelIndex& index : selectionModel()->selectedRows()) rows.push_back(model_->row_at(index));
  return rows;
}

void FigureTable::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
    if (currentIndex().isValid() && state() != EditingState) emit row_chosen(model_->row_at(currentIndex()));
  } else if (is_motion_key(*event)) {
    event->ignore();
  } else {
    QTableView::keyPressEvent(event);
  }
}

void FigureTable::paintEvent(QPaintEvent* event) {
  if (model_->table().row_count != 0) return QTableView::paintEvent(event);
  paint_placeholder(*viewport(), placeholder_);
}

}  // namespace sightline::analyzer
