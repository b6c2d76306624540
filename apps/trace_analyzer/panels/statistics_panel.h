#pragma once

#include "analysis/range_statistics.h"
#include "trace_analyzer/panels/scoped_panel.h"

class QComboBox;
class QLineEdit;

namespace sightline::analyzer {

class FigureTable;

// Where the time went, by name.
class StatisticsPanel : public ScopedPanel {
  Q_OBJECT

 public:
  explicit StatisticsPanel(const DocumentPtr& document, QWidget* parent = nullptr);

  // Null while they are being worked out, or if the name is not among them.
  const SliceTotals* totals_of(const SliceName& name) const;

 signals:
  void slice_chosen(sightline::SliceRef slice);
  void totals_changed();

 private:
  void start() override;
  void clear(const QString& placeholder) override;
  void list_categories();
  void fill_table();

  FigureTable* table_;
  QComboBox* categories_;
  QLineEdit* filter_;
  std::optional<RangeStatistics> statistics_;
  // Those that pass the category and the filter.
  std::vector<const SliceTotals*> rows_;
};

}  // namespace sightline::analyzer
