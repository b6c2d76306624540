#pragma once

#include <span>
#include <vector>

#include "trace_analyzer/timeline/canvas.h"
#include "trace_analyzer/timeline/scene.h"
#include "trace_analyzer/timeline/slice_style.h"

namespace sightline::analyzer {

// Paints the slices of a track, and the outline of what is folded into a heading.
class RowPainter {
 public:
  // `window` is the scene's, in the screen's own pixels. `background` is one line of the empty plot.
  RowPainter(Canvas& canvas, SlicePalette& palette, const Scene& scene, const TimeWindow& window,
             std::span<const QRgb> background);

  void paint_track(const Line& line);
  void paint_folded(const Line& heading, QRgb backdrop);

 private:
  void paint_row(TrackId track, uint32_t row, int top, int bottom);
  const SlicePalette::Shades& shades_of(SliceRef slice, NameId name);
  void fill_boxes(TrackId track, uint32_t row);
  void paint_details(SliceRef slice, const SliceBox& box, const QRect& area);
  void paint_marks(std::span<const SliceBox> boxes, int top, int bottom);
  void paint_folded_marks(const Line& line, int top, int bottom);

  Canvas& canvas_;
  SlicePalette& palette_;
  const Scene& scene_;
  const Store& store_;
  const TimeWindow& window_;
  std::span<const QRgb> background_;
  int left_;
  // Narrower boxes have no room for a gap.
  int least_gap_width_;
  std::vector<QRgb> pixels_;
  std::vector<SliceBox> boxes_;
};

}  // namespace sightline::analyzer
