#include "trace_analyzer/timeline/band_painter.h"

#include "analysis/conclusions.h"

namespace sightline::analyzer {

void paint_verdict_band(Canvas& canvas, const SlicePalette& palette, const Scene& scene,
                        const TimeWindow& window) {
  if (scene.band_height == 0) return;
  const VerdictBand& band = scene.document->conclusions->band;
  const QRect area = canvas.px(scene.band().adjusted(0, 0, 0, -2));
  const int left = canvas.px(scene.name_width);
  const int padding = canvas.px(8);
  canvas.text({padding, area.top(), left - padding, area.height()}, "Verdict", palette.colors.muted);
  const auto verdict_at = [&](int x) {
    return band.prevailing({window.time_at(x), std::max(window.time_at(x) + 1, window.time_at(x + 1))});
  };
  for (int x = 0; x < window.width();) {
    const std::optional<Verdict> verdict = verdict_at(x);
    const int first = x;
    while (++x < window.width() && verdict_at(x) == verdict) {
    }
    if (!verdict) continue;
    const QRect run(left + first, area.top(), x - first, area.height());
    const QColor color = ui::color_of(*verdict);
    canvas.fill(run, color.rgb());
    if (run.width() > 3 * padding && canvas.text_width(label_of(*verdict)) + padding <= run.width())
      canvas.text(run.adjusted(padding / 2, 0, 0, 0), label_of(*verdict), ui::text_color_on(color).rgb());
  }
}

}  // namespace sightline::analyzer
