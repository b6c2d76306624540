#pragma once

#include <QTextBrowser>

#include "trace_analyzer/model/description.h"

namespace sightline::analyzer {

// Shows a description. It is built from text and formats, never from markup, so names stay as they are.
class DetailsPanel : public QTextBrowser {
  Q_OBJECT

 public:
  explicit DetailsPanel(QWidget* parent = nullptr);

  void show_description(Description description);

 signals:
  void slice_chosen(sightline::SliceRef slice);

 protected:
  void changeEvent(QEvent* event) override;

 private:
  void rebuild();
  void add_property(QTextTable& table, const Property& property);

  Description description_;
  // A link's address is its place in here.
  std::vector<SliceRef> links_;
};

}  // namespace sightline::analyzer
