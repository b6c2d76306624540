#include "trace_analyzer/model/slice_layout.h"

#include <algorithm>

namespace sightline::analyzer {

std::vector<SliceBox> lay_out_row(const Row& row, const TimeWindow& window) {
  const auto pixel_of = [&](int64_t time) {
    return static_cast<int>(std::clamp<double>(window.x_of(time), 0, window.width()));
  };
  std::vector<SliceBox> boxes;
  int covered = 0;
  for (size_t first = row.first_ending_at(window.time_at(0)); first < row.size();) {
    const int left = std::max(covered, pixel_of(row.time(first).start));
    if (left >= window.width()) break;
    const size_t next = std::max(first + 1, row.first_starting_at(window.time_at(left + 1), first));
    // Only the last can reach further pixels. It must win even over a longer one that is mostly out of view.
    const int reach = pixel_of(row.time(next - 1).end);
    covered = std::max(reach, left + 1);
    boxes.push_back({left, covered, reach > left + 1 ? next - 1 : row.longest(first, next), next - first});
    first = next;
  }
  return boxes;
}

std::optional<SliceBox> box_near(std::span<const SliceBox> boxes, int x, int reach) {
  std::optional<SliceBox> nearest;
  for (const SliceBox& box : boxes) {
    const int distance = std::max({0, box.left - x, x - (box.right - 1)});
    if (distance > reach) continue;
    nearest = box;
    reach = distance - 1;
  }
  return nearest;
}

}  // namespace sightline::analyzer
