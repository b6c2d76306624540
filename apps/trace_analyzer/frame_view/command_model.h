#pragma once

#include <QAbstractItemModel>
#include <memory>
#include <vector>

#include "inspect/commands/outline.h"

namespace sightline::analyzer {

// An outline's rows: the title, a column for each measure, and the pipeline. It makes cells as they are
// shown.
class CommandModel : public QAbstractItemModel {
 public:
  using QAbstractItemModel::parent;
  using QAbstractItemModel::QAbstractItemModel;

  void set_outline(inspect::CommandTreePtr tree, std::shared_ptr<const inspect::Outline> outline);
  // Invalid for a node that is not shown.
  QModelIndex index_of(inspect::NodeIndex node) const;
  static inspect::NodeIndex node_at(const QModelIndex& index) {
    return static_cast<inspect::NodeIndex>(index.internalId());
  }
  std::optional<inspect::MeasureIndex> measure_in(int column) const;

  QModelIndex index(int row, int column, const QModelIndex& parent) const override;
  QModelIndex parent(const QModelIndex& child) const override;
  int rowCount(const QModelIndex& parent) const override;
  int columnCount(const QModelIndex& parent) const override;
  bool hasChildren(const QModelIndex& parent) const override { return rowCount(parent) != 0; }
  Qt::ItemFlags flags(const QModelIndex& index) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 private:
  std::string text_of(inspect::NodeIndex node, int column) const;

  inspect::CommandTreePtr tree_;
  std::shared_ptr<const inspect::Outline> outline_;
  std::vector<inspect::MeasureIndex> measures_;
};

}  // namespace sightline::analyzer
