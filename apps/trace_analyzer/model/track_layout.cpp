#include "trace_analyzer/model/track_layout.h"

#include <algorithm>

namespace sightline::analyzer {

TrackLayout::TrackLayout(const Store& store, int line_height) : store_(&store), line_height_(line_height) {
  rebuild();
}

std::span<const Line> TrackLayout::lines_between(int top, int bottom) const {
  const int first = std::clamp(top, 0, height()) / line_height_;
  const int last = (std::clamp(bottom, 0, height()) + line_height_ - 1) / line_height_;
  return std::span(lines_).subspan(first, std::max(0, last - first));
}

const Line* TrackLayout::line_at(int y) const {
  return y >= 0 && y < height() ? &lines_[y / line_height_] : nullptr;
}

const Line& TrackLayout::line_of(SliceRef slice) const {
  return *std::prev(std::partition_point(lines_.begin(), lines_.end(), [&](const Line& line) {
    return std::pair(line.track, line.row) <= std::pair(slice.track, slice.row);
  }));
}

void TrackLayout::toggle(const Line& heading) {
  const Heading key{heading.kind, heading.track};
  if (collapsed_.erase(key) == 0) collapsed_.insert(key);
  rebuild();
}

void TrackLayout::unfold(TrackId track) {
  while (line_of({track}).collapsed) toggle(line_of({track}));
}

// Returns whether it is open.
bool TrackLayout::add_heading(Line::Kind kind, TrackId track) {
  lines_.push_back({kind, track, 0, height(), collapsed_.contains({kind, track})});
  return !lines_.back().collapsed;
}

void TrackLayout::rebuild() {
  lines_.clear();
  const std::vector<Track>& tracks = store_->tracks();
  const bool several_processes = !tracks.empty() && tracks.front().info.process != tracks.back().info.process;
  bool process_open = true;
  bool group_open = true;
  for (TrackId id = 0; id < tracks.size(); ++id) {
    const TrackInfo& info = tracks[id].info;
    const bool starts_process = id == 0 || tracks[id - 1].info.process != info.process;
    if (starts_process && several_processes) process_open = add_heading(Line::Kind::kProcess, id);
    if (!process_open) continue;
    if (starts_process || tracks[id - 1].info.group_rank != info.group_rank) {
      group_open = add_heading(Line::Kind::kGroup, id);
    }
    if (!group_open) continue;
    for (uint32_t row = 0; row < tracks[id].rows.size(); ++row) {
      lines_.push_back({Line::Kind::kRow, id, row, height()});
    }
  }
}

}  // namespace sightline::analyzer
