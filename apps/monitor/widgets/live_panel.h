#pragma once

#include <QSplitter>

namespace sightline::monitor {

class FrameChart;
class MetricTiles;
class PassTable;
class Target;
class TargetBar;
class TargetList;

// The selected target: its capture controls, figures, chart and passes.
class LivePanel : public QSplitter {
 public:
  // `beside_passes` shares the bottom row.
  LivePanel(TargetList& targets, QWidget* beside_passes);

  // `hint_without_target` says what to do, or what is awaited.
  void refresh(int64_t now, const QString& hint_without_target);

 private:
  TargetList& targets_;
  TargetBar* bar_;
  MetricTiles* tiles_;
  FrameChart* chart_;
  PassTable* passes_;
  int64_t next_figures_ = 0;
};

}  // namespace sightline::monitor
