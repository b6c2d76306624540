#include "monitor/live/metric_tiles.h"

#include <QHBoxLayout>
#include <QPainter>

#include "monitor/live/figures.h"
#include "ui/plain_text.h"
#include "ui/theme.h"

namespace sightline::monitor {

struct TileSpec {
  const char* title;
  std::optional<double> CurrentMetrics::*value;
  QString (*format)(std::optional<double>);
  std::optional<ui::Work> colour;
  const char* meaning;
  const char* reason_if_absent;
};

namespace {

QString format_rate(std::optional<double> fps) {
  return fps ? QString::number(*fps, 'f', *fps < 100 ? 1 : 0) + " fps" : "n/a";
}

constexpr const char* kNotCounted = "The layer could not count them in these frames.";
constexpr TileSpec kTiles[] = {
    {"Frame rate", &CurrentMetrics::fps, format_rate, std::nullopt, "Frames divided by time",
     "The frames took no measurable time."},
    {"Frame time", &CurrentMetrics::frame_ms, format_milliseconds, ui::Work::kFrame,
     "From one frame's end to the next", ""},
    {"CPU busy", &CurrentMetrics::cpu_busy_ms, format_milliseconds, ui::Work::kCpu,
     "Frame time less the time blocked in acquire, present and waits",
     "The layer could not time the waits in these frames."},
    {"GPU busy", &CurrentMetrics::gpu_busy_ms, format_milliseconds, ui::Work::kGpu,
     "The union of a frame's GPU work", "No GPU timestamps arrived for these frames."},
    {"Draws/frame", &CurrentMetrics::draws, format_mean, std::nullopt, "Draw commands in a frame",
     kNotCounted},
    {"Dispatches/frame", &CurrentMetrics::dispatches, format_mean, std::nullopt,
     "Dispatch commands in a frame", kNotCounted},
};

constexpr int kPadding = 9;

}  // namespace

class MetricTile : public QWidget {
 public:
  explicit MetricTile(const TileSpec& spec) : spec_(spec) { setAccessibleName(spec.title); }

  void show_metrics(const CurrentMetrics& metrics, const QString& reason_if_none) {
    const std::optional<double> value = metrics.*spec_.value;
    measured_ = value.has_value();
    const QString reason = metrics.frame_ms ? spec_.reason_if_absent : reason_if_none;
    setToolTip(ui::plain_tooltip(value ? QString(spec_.meaning) + ", over the last second." : reason));
    const QString text = spec_.format(value);
    if (text == accessibleDescription()) return;
    setAccessibleDescription(text);
    update();
  }

  QSize minimumSizeHint() const override {
    const QFontMetrics large(large_font());
    const int width =
        std::max(large.horizontalAdvance("88.8 fps"), fontMetrics().horizontalAdvance(spec_.title));
    return {width + 2 * kPadding, fontMetrics().height() + large.height() + 2 * kPadding - 2};
  }
  QSize sizeHint() const override { return minimumSizeHint(); }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    painter.fillRect(rect(), ui::theme_colors().grid);
    painter.fillRect(rect().adjusted(1, 1, -1, -1), palette().base());
    if (spec_.colour) painter.fillRect(0, 0, 3, height(), ui::color_of(*spec_.colour));
    const QRect inside = rect().adjusted(kPadding, kPadding - 2, 0, 2 - kPadding);
    painter.setPen(ui::theme_colors().muted_text);
    painter.drawText(inside, Qt::AlignTop, spec_.title);
    if (measured_) painter.setPen(palette().color(QPalette::Text));
    painter.setFont(large_font());
    painter.drawText(inside, Qt::AlignBottom, accessibleDescription());
  }

 private:
  QFont large_font() const {
    QFont large = font();
    large.setPointSizeF(large.pointSizeF() * 1.6);
    return large;
  }

  const TileSpec& spec_;
  bool measured_ = false;
};

MetricTiles::MetricTiles() {
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  for (const TileSpec& spec : kTiles) layout->addWidget(tiles_.emplace_back(new MetricTile(spec)), 1);
}

void MetricTiles::show_metrics(const CurrentMetrics& metrics, const QString& reason_if_none) {
  for (MetricTile* tile : tiles_) tile->show_metrics(metrics, reason_if_none);
}

}  // namespace sightline::monitor
