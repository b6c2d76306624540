#pragma once

#include <QWidget>

#include "monitor/live/live_metrics.h"

namespace sightline::monitor {

class MetricTile;

// A row of the current figures. Their colours are the chart's.
class MetricTiles : public QWidget {
 public:
  MetricTiles();
  // `reason_if_none` explains an "n/a" while there are no frames at all.
  void show_metrics(const CurrentMetrics& metrics, const QString& reason_if_none);

 private:
  std::vector<MetricTile*> tiles_;
};

}  // namespace sightline::monitor
