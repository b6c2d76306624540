#pragma once

#include <QTabWidget>

#include "trace_analyzer/model/document.h"

namespace sightline::analyzer {

// Where the time went over the whole capture: a table for each kind of slice that it has, and its hitches.
class TotalsPanel : public QTabWidget {
  Q_OBJECT

 public:
  explicit TotalsPanel(const Document& document, QWidget* parent = nullptr);

 signals:
  void slice_chosen(sightline::SliceRef slice);
  void frame_chosen(size_t index);

 private:
  void add_totals(const QString& title, const Document& document, std::string_view category);
  void add_hitches(const std::vector<Hitch>& hitches);
};

}  // namespace sightline::analyzer
