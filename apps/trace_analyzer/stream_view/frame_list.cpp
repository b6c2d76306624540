#include "trace_analyzer/stream_view/frame_list.h"

#include <algorithm>
#include <cmath>

#include "analysis/work_meter.h"
#include "capture/timeline/verdict.h"

namespace sightline::analyzer::stream {
namespace {

std::optional<double> sort_key_of(const FrameColumns& columns, const FrameQuery& query, size_t frame) {
  switch (query.order) {
    case FrameOrder::kNumber:
      return static_cast<double>(frame);
    case FrameOrder::kVerdict: {
      const Verdict verdict = verdict_of(columns.frames()[frame]);
      return verdict == Verdict::kUnknown ? std::nullopt : std::optional(static_cast<double>(verdict));
    }
    case FrameOrder::kNote: {
      const std::string note = frame_note(columns, frame);
      return note.empty() ? std::nullopt : std::optional<double>(note.front());
    }
    case FrameOrder::kColumn:
      break;
  }
  return columns.columns()[query.sorted_column].value(frame);
}

}  // namespace

// Comparisons with NaN are false, so it changes nothing.
void FramePlot::Extremes::merge(const Extremes& other) {
  if (other.least < least) least = other.least;
  if (other.most > most) {
    most = other.most;
    frame_of_most = other.frame_of_most;
  }
}

FramePlot::FramePlot(std::vector<float> values)
    : values_(std::move(values)), summary_(values_.size(), entries()) {}

FramePlot::Extremes FramePlot::over(size_t first, size_t last) const {
  return summary_.over(first, std::min(last, values_.size()), entries());
}

FrameListPtr list_frames(const FrameColumns& columns, const FrameQuery& query, Progress& progress) {
  const size_t count = columns.frames().size();
  const FrameColumn& plotted = columns.columns()[query.plotted_column];
  std::vector<float> all(count);
  std::vector<float> listed(count, std::nanf(""));
  std::vector<std::pair<double, uint32_t>> keyed;
  WorkMeter meter(progress, count);
  for (uint32_t frame = 0; frame < count; ++frame) {
    if (!meter.step()) return nullptr;
    all[frame] = static_cast<float>(std::clamp(plotted.value(frame).value_or(NAN), -1e30, 1e30));
    if (query.filter && !columns.matches(*query.filter, frame)) continue;
    listed[frame] = all[frame];
    const std::optional<double> key = sort_key_of(columns, query, frame);
    keyed.emplace_back(!key ? std::numeric_limits<double>::infinity() : query.descends ? -*key : *key, frame);
  }
  if (!std::is_sorted(keyed.begin(), keyed.end())) std::sort(keyed.begin(), keyed.end());

  auto list = std::make_shared<FrameList>();
  list->rows.assign(count, FrameList::kUnlisted);
  list->frames.reserve(keyed.size());
  for (const auto& [key, frame] : keyed) {
    list->rows[frame] = static_cast<int>(list->frames.size());
    list->frames.push_back(frame);
  }
  list->plotted_column = query.plotted_column;
  list->all = FramePlot(std::move(all));
  list->listed = FramePlot(std::move(listed));
  return list;
}

}  // namespace sightline::analyzer::stream
