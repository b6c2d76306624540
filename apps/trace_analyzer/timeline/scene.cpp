#include "trace_analyzer/timeline/scene.h"

#include <algorithm>
#include <cmath>

namespace sightline::analyzer {

Scene::Scene(DocumentPtr shown, int line_height)
    : document(std::move(shown)), window(document->store.bounds(), 1), layout(document->store, line_height) {}

const Line* Scene::line_at(int y) const {
  return y < ruler_height() ? nullptr : layout.line_at(y - ruler_height() + scroll);
}

double Scene::x_of(int64_t time) const {
  constexpr double kFarthest = 20'000;
  return kNameColumnWidth + std::floor(std::clamp(window.x_of(time), -kFarthest, kFarthest));
}

QRectF Scene::rect_of(SliceRef slice) const {
  const Interval time = document->store.time(slice);
  const double left = x_of(time.start);
  return {left, top_of(layout.line_of(slice)) + 1.0, std::max(1.0, x_of(time.end) - left),
          layout.line_height() - 2.0};
}

}  // namespace sightline::analyzer
