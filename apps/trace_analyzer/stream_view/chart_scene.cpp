#include "trace_analyzer/stream_view/chart_scene.h"

#include <algorithm>
#include <cmath>

#include "trace_analyzer/stream_view/filmstrip.h"

namespace sightline::analyzer::stream {

size_t ChartScene::nearest_frame(double x) const {
  return static_cast<size_t>(std::clamp(place_at(x), 0.0, static_cast<double>(frame_count() - 1)));
}

size_t ChartScene::picked_frame(double x) const {
  constexpr double kReach = 3;
  if (list && frame_width() < kReach) {
    for (const FramePlot* candidates : {&list->listed, &list->all}) {
      const FramePlot::Extremes near =
          candidates->over(nearest_frame(x - kReach), nearest_frame(x + kReach) + 1);
      if (!near.empty()) return near.frame_of_most;
    }
  }
  return nearest_frame(x);
}

std::vector<FilmSlot> film_slots(const ChartScene& scene, const Filmstrip& film) {
  if (film.pictures().empty()) return {};
  const Thumbnail& first = film.pictures().front().thumbnail;
  const double aspect = std::clamp(static_cast<double>(first.width) / std::max(first.height, 1U), 0.75, 3.0);
  const double width = std::max(8.0, std::ceil(scene.film.height() * aspect) + 2);
  // Counted from the first frame, so that the pictures move with the chart.
  const double origin = scene.x_of(0);
  const double end =
      std::min<double>(scene.film.right() + 1, scene.x_of(static_cast<double>(scene.frame_count())));
  std::vector<FilmSlot> found;
  for (auto slot = static_cast<int64_t>(std::max(0.0, (scene.film.left() - origin) / width));; ++slot) {
    const QRectF rect(origin + static_cast<double>(slot) * width, scene.film.top(), width,
                      scene.film.height());
    if (rect.left() >= end) return found;
    found.push_back({rect, film.nearest(scene.place_at(rect.center().x()))});
  }
}

}  // namespace sightline::analyzer::stream
