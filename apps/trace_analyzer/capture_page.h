#pragma once

#include <QSplitter>

#include "trace_analyzer/model/document.h"

namespace sightline::analyzer {

class TimelineView;

// The views of one capture, wired to follow the timeline's selection.
class CapturePage : public QSplitter {
  Q_OBJECT

 public:
  explicit CapturePage(const DocumentPtr& document, QWidget* parent = nullptr);

  TimelineView& timeline() const { return *timeline_; }

 private:
  QWidget* make_timeline_with_strip(const DocumentPtr& document);

  TimelineView* timeline_;
};

}  // namespace sightline::analyzer
