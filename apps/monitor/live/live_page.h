// The live metrics of one target: figures, charts, distribution, passes and the capture buttons.
#pragma once

#include <QWidget>
#include <vector>

#include "base/metrics.h"

namespace sightline {
class TargetClient;
namespace pb::ipc {
enum CaptureKind : int;
}
}  // namespace sightline

namespace sightline::monitor {

class FrameChart;
class LiveMetrics;
class MetricTiles;
class PassTable;

class LivePage : public QWidget {
  Q_OBJECT

 public:
  LivePage();

  // Call one of these after each poll. Nothing is kept of the arguments, and a hidden page does no work.
  // `clock` is CLOCK_MONOTONIC, standing still once the process has gone.
  void show_target(const TargetClient& client, const LiveMetrics& metrics, int64_t clock);
  // `hint` says what to do, or what is awaited.
  void show_no_target(const QString& hint);

  static std::vector<Metric> default_metrics();
  const std::vector<Metric>& shown_metrics() const { return shown_; }
  // Does not emit shown_metrics_changed.
  void set_shown_metrics(const std::vector<Metric>& metrics);

 signals:
  // KIND_FRAME, KIND_TRACE, KIND_STREAM or KIND_FLIGHT.
  void capture_requested(sightline::pb::ipc::CaptureKind kind);
  void stop_requested();
  void shown_metrics_changed();
  // One sentence, such as why the CSV file could not be written.
  void failed(const QString& sentence);

 private:
  void show_metrics(const LiveMetrics& metrics, int64_t clock, const QString& reason);

  std::vector<Metric> shown_ = default_metrics();
  MetricTiles* tiles_;
  FrameChart* chart_;
  PassTable* passes_;
};

}  // namespace sightline::monitor
