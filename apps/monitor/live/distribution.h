#pragma once

#include <QWidget>
#include <vector>

#include "ipc/live/live_metrics.h"

class QLabel;

namespace sightline::monitor {

class HistogramPlot;

// How the frame times in view are spread: a histogram, and percentiles beside it.
class Distribution : public QWidget {
 public:
  Distribution();
  // Of the frames that end after `since`.
  void show_frames(const FrameSamples& frames, int64_t since);

 private:
  QLabel* heading_;
  HistogramPlot* plot_;
  std::vector<QLabel*> figures_;
};

}  // namespace sightline::monitor
