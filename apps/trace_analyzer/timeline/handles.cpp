#include "trace_analyzer/timeline/handles.h"

#include <QFontMetrics>
#include <cmath>

#include "trace_analyzer/timeline/scene_painter.h"
#include "ui/plain_text.h"

namespace sightline::analyzer {
namespace {

using Kind = Handle::Kind;

constexpr int kEdgeReach = 4;

Kind kind_in_names(const Scene& scene, const Line* line, QPoint position) {
  if (position.x() >= scene.name_width - kEdgeReach) return Kind::kColumnEdge;
  if (line == nullptr) return Kind::kNone;
  for (const Kind button : {Kind::kPin, Kind::kHide}) {
    if (button_rect(scene, *line, button).contains(position)) return button;
  }
  return line->foldable && position.x() < title_left(*line) ? Kind::kFold : Kind::kName;
}

}  // namespace

Handle handle_at(const Scene& scene, const QFontMetrics& metrics, QPoint position) {
  const Line* line = scene.line_at(position.y());
  const std::optional<NodeId> node = line != nullptr ? std::optional(line->node) : std::nullopt;
  if (position.x() < scene.name_width) return {kind_in_names(scene, line, position), node};
  if (scene.range) {
    const double from_start = std::abs(position.x() - scene.x_of(scene.range->start));
    const double from_end = std::abs(position.x() - scene.x_of(scene.range->end));
    if (std::min(from_start, from_end) <= kEdgeReach) {
      return {from_start < from_end ? Kind::kRangeStart : Kind::kRangeEnd, node};
    }
  }
  if (position.y() >= scene.ruler_height()) return {Kind::kPlot, node};
  for (size_t i = scene.bookmarks.size(); i-- > 0;) {
    if (bookmark_rect(scene, metrics, i).contains(position)) return {Kind::kBookmark, node, i};
  }
  return {Kind::kRuler, node};
}

QRect button_rect(const Scene& scene, const Line& line, Handle::Kind button) {
  const int side = scene.row_height;
  const int left = scene.name_width - kEdgeReach - side * (button == Kind::kPin ? 2 : 1);
  return {left, scene.area_of(line).top() + 1, side, side};
}

QRect bookmark_rect(const Scene& scene, const QFontMetrics& metrics, size_t index) {
  constexpr int kLeastWidth = 6;
  constexpr int kMostWidth = 200;
  const auto left = static_cast<int>(scene.x_of(scene.bookmarks[index].time));
  int width =
      std::min(kMostWidth, metrics.horizontalAdvance(ui::to_display(scene.bookmarks[index].name)) + 12);
  if (index + 1 < scene.bookmarks.size()) {
    width = std::min(width, static_cast<int>(scene.x_of(scene.bookmarks[index + 1].time)) - left - 1);
  }
  return {left, scene.row_height, std::max(kLeastWidth, width), scene.flag_height()};
}

}  // namespace sightline::analyzer
