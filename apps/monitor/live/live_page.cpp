#include "monitor/live/live_page.h"

#include <QVBoxLayout>

#include "ipc/target_client.h"
#include "monitor/live/frame_chart.h"
#include "monitor/live/metric_tiles.h"
#include "monitor/live/pass_table.h"

namespace sightline::monitor {
namespace {

QString why_no_frames(const TargetClient& client, const LiveMetrics& metrics) {
  if (!client.is_open()) return "The program finished no frame in its last seconds.";
  if (!metrics.has_frames()) return "The program uses Vulkan, but has not finished a frame yet.";
  return "Frames have stopped coming. The program may be idle, minimized or stopped in a debugger.";
}

}  // namespace

LivePage::LivePage() : tiles_(new MetricTiles), chart_(new FrameChart), passes_(new PassTable) {
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->addWidget(tiles_);
  layout->addWidget(chart_, 2);
  layout->addWidget(passes_, 1);
}

std::vector<Metric> LivePage::default_metrics() {
  return {Metric::kFrameTime, Metric::kFps, Metric::kCpuBusy, Metric::kGpuBusy, Metric::kDraws};
}

void LivePage::set_shown_metrics(const std::vector<Metric>& metrics) {
  shown_ = metrics;
}

void LivePage::show_target(const TargetClient& client, const LiveMetrics& metrics, int64_t clock) {
  show_metrics(metrics, clock, why_no_frames(client, metrics));
}

void LivePage::show_no_target(const QString& hint) {
  show_metrics({}, 0, hint);
}

void LivePage::show_metrics(const LiveMetrics& metrics, int64_t clock, const QString& reason) {
  chart_->show_frames(metrics, clock, reason);
  const CurrentMetrics current = metrics.current(clock);
  tiles_->show_metrics(current, reason);
  passes_->show_passes(metrics.passes(clock), current.frame_ms
                                                  ? "n/a: no timed pass ran in these frames."
                                                  : "The dearest passes appear here while frames come.");
}

}  // namespace sightline::monitor
