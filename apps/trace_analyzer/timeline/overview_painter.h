#pragma once

#include <optional>
#include <vector>

#include "trace_analyzer/timeline/canvas.h"
#include "trace_analyzer/timeline/timeline.h"

class QWidget;

namespace sightline::analyzer {

// The part of the overview strip that does not move with the view. Positions are those of the latest picture.
class OverviewPainter {
 public:
  explicit OverviewPainter(const Timeline& timeline) : timeline_(timeline) {}

  void paint(const QWidget& strip);
  const QImage& image() const { return canvas_.image(); }

  double x_of(double position) const;
  int64_t time_at(int x) const;
  std::optional<size_t> frame_at(int x) const;

 private:
  // In the screen's own pixels. Where bins share a pixel, its bar is that of the one which most deserves a
  // look.
  struct Bar {
    int left = 0;
    int right = 0;
    size_t index = 0;
    bool is_hitch = false;
  };

  int bin_edge(size_t bin) const { return canvas_.px(x_of(static_cast<double>(bin))); }
  QRect column(int left, int right, double share) const;
  void choose_bars(const std::vector<Frame>& frames);
  void paint_frames(const std::vector<Frame>& frames, const QWidget& strip);
  void paint_legend(int64_t full_scale, const QWidget& strip);
  void paint_activity(const QWidget& strip);
  void paint_found();

  const Timeline& timeline_;
  Canvas canvas_;
  // Where the bars are, in the strip's coordinates.
  QRect plot_;
  std::vector<Bar> bars_;
};

}  // namespace sightline::analyzer
