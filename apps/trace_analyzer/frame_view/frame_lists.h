// The frame view's two plain lists.
#pragma once

#include <QAbstractListModel>
#include <vector>

#include "inspect/commands/command_tree.h"
#include "trace_analyzer/panels/figure_table.h"

namespace sightline::analyzer {

// Its rows are the tree's pipelines, and its second column is their time.
Table pipeline_table(const inspect::CommandTreePtr& tree);

// For the chooser. A trace can have a hundred thousand frames, so titles are made as they are shown.
class CapturedFrameModel : public QAbstractListModel {
 public:
  // It keeps both references.
  CapturedFrameModel(const Store& store, const std::vector<inspect::CapturedFrame>& frames, QObject* parent)
      : QAbstractListModel(parent), store_(store), frames_(frames) {}

  int rowCount(const QModelIndex& parent) const override;
  QVariant data(const QModelIndex& index, int role) const override;

 private:
  const Store& store_;
  const std::vector<inspect::CapturedFrame>& frames_;
};

}  // namespace sightline::analyzer
