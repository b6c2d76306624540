#pragma once

#include <vector>

#include "monitor/widgets/hinted_table.h"

namespace sightline::monitor {

// A table whose columns hold words, unless they say otherwise. Those without a width share the rest.
class TextTable : public HintedTable {
 public:
  struct Column {
    QString title;
    int width_in_digits = 0;
    bool is_figure = false;
  };

  TextTable(const QString& name, const std::vector<Column>& columns);

  // Each cell's tooltip has its whole text, or `tooltip` if there is one.
  void set_row(int row, const QStringList& cells, const QString& tooltip = {});
  // -1 for none. Unlike the current row, it does not come into being when the table takes the focus.
  int selected_row() const;
  // Emits nothing.
  void select_row(int row);

 private:
  std::vector<Qt::Alignment> alignments_;
};

}  // namespace sightline::monitor
