#pragma once

#include <QWidget>

#include "inspect/commands/bars.h"

class QComboBox;
class QHBoxLayout;

namespace sightline::analyzer {

class ChartView;

// The bar chart under its choices of bars and axes.
class ChartPanel : public QWidget {
 public:
  ChartPanel();

  // For more controls, at either end.
  QHBoxLayout& tools() const { return *tools_; }
  ChartView& view() const { return *view_; }
  // The choices stay, where this frame has figures for them.
  void set_tree(inspect::CommandTreePtr tree);

 private:
  void list_measures(QComboBox& box, inspect::MeasureIndex usual) const;
  void rebuild();

  inspect::CommandTreePtr tree_;
  QHBoxLayout* tools_;
  QComboBox* grouping_;
  QComboBox* height_;
  QComboBox* width_;
  ChartView* view_;
};

}  // namespace sightline::analyzer
