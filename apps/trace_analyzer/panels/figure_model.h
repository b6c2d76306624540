#pragma once

#include <QAbstractTableModel>

#include "trace_analyzer/panels/figure_table.h"

namespace sightline::analyzer {

// Sorts, formats and copies a Table.
class FigureModel : public QAbstractTableModel {
 public:
  // Of the column of bars: a length from 0 to 1, and a colour.
  static constexpr int kBarLengthRole = Qt::UserRole;
  static constexpr int kBarColorRole = Qt::UserRole + 1;

  using QAbstractTableModel::QAbstractTableModel;

  void set_table(Table table);
  const Table& table() const { return table_; }
  size_t row_at(const QModelIndex& index) const { return order_[index.row()]; }

  int rowCount(const QModelIndex& parent) const override;
  int columnCount(const QModelIndex& parent) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
  Qt::ItemFlags flags(const QModelIndex& index) const override;
  bool setData(const QModelIndex& index, const QVariant& value, int role) override;
  void sort(int column, Qt::SortOrder order) override;

 private:
  // Null for the bars.
  const Column* column_at(int section) const;
  void arrange();

  Table table_;
  std::vector<size_t> order_;
  int sort_column_ = -1;
  Qt::SortOrder sort_order_ = Qt::AscendingOrder;
  // The figures that the bars stand for.
  const Column* bars_ = nullptr;
  double longest_bar_ = 0;
};

}  // namespace sightline::analyzer
