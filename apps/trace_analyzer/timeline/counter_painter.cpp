#include "trace_analyzer/timeline/counter_painter.h"

#include <algorithm>

#include "trace_analyzer/model/counter_layout.h"

namespace sightline::analyzer {
namespace {

// The pixels [top, bottom) of a column.
struct Stretch {
  int top = 0;
  int bottom = 0;

  bool holds(int y) const { return y >= top && y < bottom; }
};

}  // namespace

double y_of_value(const Scene& scene, const Line& line, const ValueRange& scale, double value) {
  // Halved first, so that the widest range of doubles does not overflow.
  const double extent = scale.max / 2 - scale.min / 2;
  const double share = extent > 0 ? (value / 2 - scale.min / 2) / extent : 0;
  return scene.top_of(line) + line.height - 2 - share * (line.height - 5);
}

void paint_counter(Canvas& canvas, const SlicePalette& palette, const Scene& scene, const Line& line,
                   const TimeWindow& window, std::span<const QRgb> background) {
  const Track& track = scene.track_of(line);
  const ValueRange scale = scale_of(track.counter);
  const auto y_of = [&](double value) { return canvas.px(y_of_value(scene, line, scale, value)); };
  const int zero = y_of(0);
  const std::vector<ValueRange> columns = lay_out_counter(track.counter, window);
  std::vector<Stretch> strokes(columns.size());
  std::vector<Stretch> areas(columns.size());
  std::optional<Stretch> previous;
  for (size_t x = 0; x < columns.size(); ++x) {
    if (columns[x].min > columns[x].max) continue;
    const Stretch own{y_of(columns[x].max), y_of(columns[x].min) + canvas.hairline()};
    // A step that falls between two pixels still gets its riser.
    strokes[x] = {std::min(own.top, previous.value_or(own).bottom - 1),
                  std::max(own.bottom, previous.value_or(own).top + 1)};
    areas[x] = {std::min(own.top, zero), std::max(own.bottom, zero + 1)};
    previous = own;
  }

  // Counters of one unit look alike.
  const std::string& kind = track.info.unit.empty() ? track.info.name : track.info.unit;
  const QRgb stroke = color_of(SliceName{kind, {}}).darker(ui::is_dark_theme() ? 90 : 140).rgb();
  const QRgb area = mix(palette.colors.base, stroke, 75);
  const int left = canvas.px(scene.name_width);
  std::vector<QRgb> pixels(columns.size());
  for (int y = y_of(scale.max); y < y_of(scale.min) + canvas.hairline(); ++y) {
    for (size_t x = 0; x < pixels.size(); ++x) {
      pixels[x] = strokes[x].holds(y) ? stroke : areas[x].holds(y) ? area : background[x];
    }
    canvas.repeat(pixels, left, y, y + 1);
  }

  if (line.collapsed) return;
  const std::string range = range_text(scale, track.info.unit);
  QRect label = canvas.px(QRect(scene.name_width, scene.top_of(line) + 1, 0, scene.row_height - 3));
  label.setWidth(canvas.text_width(range) + canvas.px(8));
  canvas.fill(label, palette.colors.base);
  canvas.text(label.adjusted(canvas.px(4), 0, 0, 0), range, palette.colors.muted);
}

}  // namespace sightline::analyzer
