#pragma once

#include <QTreeWidget>

namespace sightline::monitor {

// A flat table of a name and figures, which says what to do next while it is empty.
class HintedTable : public QTreeWidget {
 public:
  explicit HintedTable(const QStringList& columns);

  void set_hint(const QString& hint);
  // Rows are reused, so that the scroll position survives an update.
  void set_row_count(int count);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  QString hint_;
};

}  // namespace sightline::monitor
