#pragma once

#include "trace_analyzer/panels/scoped_panel.h"

namespace sightline::analyzer {

class FlameView;

// Where the time went, by nesting.
class FlamePanel : public ScopedPanel {
  Q_OBJECT

 public:
  explicit FlamePanel(const DocumentPtr& document, QWidget* parent = nullptr);

 signals:
  void slice_chosen(sightline::SliceRef slice);

 private:
  void start() override;
  void clear(const QString& placeholder) override;

  FlameView* view_;
};

}  // namespace sightline::analyzer
