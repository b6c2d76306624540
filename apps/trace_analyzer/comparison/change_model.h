#pragma once

#include <QAbstractTableModel>

#include "compare/comparison.h"

namespace sightline::analyzer {

// The changes of a comparison that pass a filter, sorted. The frame's own figures stay on top.
class ChangeModel : public QAbstractTableModel {
 public:
  enum Section : uint8_t {
    kName,
    kBase,
    kNew,
    kDifference,
    kChange,
    kInterval,
    kBar,
    kResult,
    kMatch,
    kSections
  };

  using QAbstractTableModel::QAbstractTableModel;

  void set_comparison(diff::Comparison comparison);
  void set_filter(const QString& text, bool hides_unchanged);
  void set_limit(double percent);

  const diff::Comparison& comparison() const { return comparison_; }
  const diff::Change& change_at(const QModelIndex& index) const { return *rows_[index.row()]; }
  double limit() const { return limit_; }
  // The bars' axis runs from the inverse of this ratio to the ratio.
  double widest_ratio() const { return widest_ratio_; }

  int rowCount(const QModelIndex& parent) const override;
  int columnCount(const QModelIndex& parent) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
  void sort(int column, Qt::SortOrder order) override;

 private:
  std::string text_of(const diff::Change& change, int section) const;
  void arrange();

  diff::Comparison comparison_;
  std::vector<const diff::Change*> rows_;
  QString filter_;
  bool hides_unchanged_ = false;
  double limit_ = 0;
  double widest_ratio_ = 1;
  int sort_section_ = -1;
  Qt::SortOrder sort_order_ = Qt::AscendingOrder;
};

}  // namespace sightline::analyzer
