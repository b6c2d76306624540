#include "monitor/widgets/live_panel.h"

#include <QVBoxLayout>

#include "monitor/model/target_list.h"
#include "monitor/widgets/frame_chart.h"
#include "monitor/widgets/metric_tiles.h"
#include "monitor/widgets/pass_table.h"
#include "monitor/widgets/target_bar.h"

namespace sightline::monitor {
namespace {

// Figures that change faster cannot be read.
constexpr int64_t kFigureInterval = 400 * os::kMillisecond;
constexpr int kHandleWidth = 10;

QString why_no_frames(const Target& target) {
  if (!target.is_alive()) return "The program finished no frame in its last seconds.";
  if (target.metrics().frames().empty()) return "The program uses Vulkan, but has not finished a frame yet.";
  return "Frames have stopped coming. The program may be idle, minimized or stopped in a debugger.";
}

}  // namespace

LivePanel::LivePanel(TargetList& targets, QWidget* beside_passes)
    : QSplitter(Qt::Vertical),
      targets_(targets),
      bar_(new TargetBar(targets)),
      tiles_(new MetricTiles),
      chart_(new FrameChart),
      passes_(new PassTable) {
  auto* top = new QWidget;
  auto* layout = new QVBoxLayout(top);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->addWidget(bar_);
  layout->addWidget(tiles_);
  layout->addWidget(chart_, 1);

  auto* bottom = new QSplitter;
  bottom->addWidget(passes_);
  bottom->addWidget(beside_passes);
  bottom->setSizes({560, 440});
  addWidget(top);
  addWidget(bottom);
  setSizes({700, 300});
  for (QSplitter* splitter : {static_cast<QSplitter*>(this), bottom}) {
    splitter->setChildrenCollapsible(false);
    splitter->setHandleWidth(kHandleWidth);
  }
}

void LivePanel::refresh(int64_t now, const QString& hint_without_target) {
  static const LiveMetrics nothing;
  const Target* target = targets_.selected();
  const LiveMetrics& metrics = target != nullptr ? target->metrics() : nothing;
  const int64_t clock = target != nullptr ? target->clock() : now;
  const QString reason = target != nullptr ? why_no_frames(*target) : hint_without_target;
  bar_->refresh();
  chart_->show_frames(metrics, clock, reason);

  if (now < next_figures_) return;
  next_figures_ = now + kFigureInterval;
  const CurrentMetrics current = metrics.current(clock);
  tiles_->show_metrics(current, reason);
  passes_->show_passes(metrics.passes(clock), current.frame_ms
                                                  ? "n/a: no timed pass ran in these frames."
                                                  : "The dearest passes appear here while frames come.");
}

}  // namespace sightline::monitor
