#include "trace_analyzer/panels/frame_tables.h"

#include "base/text.h"
#include "trace_analyzer/model/wording.h"
#include "ui/theme.h"

namespace sightline::analyzer {

Table hitch_table(const DocumentPtr& document) {
  using Kind = Column::Kind;
  const auto frame = [document, frames = document->store.main_frames()](size_t row) -> const Frame& {
    return frames->frames[document->hitches[row].index];
  };
  const int64_t origin = document->store.bounds().start;
  return {document->hitches.size(),
          {{"Frame", Kind::kCount,
            [frame](size_t row) -> Cell { return static_cast<int64_t>(frame(row).number); }},
           {"Start", Kind::kMoment,
            [frame, origin](size_t row) -> Cell { return frame(row).cpu.start - origin; }},
           {"Time", Kind::kDuration, [frame](size_t row) -> Cell { return frame(row).cpu.duration(); }},
           {"Usual", Kind::kMilliseconds,
            [document](size_t row) -> Cell { return document->hitches[row].median_ms; },
            "The median of the 19 frames around it."},
           {"CPU busy", Kind::kDuration, [frame](size_t row) { return cell_of(frame(row).cpu_busy); }},
           {"GPU busy", Kind::kDuration, [frame](size_t row) { return cell_of(frame(row).gpu_busy); }}},
          [](size_t /*row*/) { return ui::color_of(ui::Work::kProblem); }};
}

Table series_table(const DocumentPtr& document) {
  using Kind = Column::Kind;
  const auto figure = [&](const char* title, Kind kind, std::optional<double> FrameStatistics::*member) {
    return Column{title, kind, [document, member](size_t row) {
                    return cell_of(document->series[row].statistics.*member);
                  }};
  };
  const auto name = [document](size_t row) -> Cell {
    const FrameSeries& series = document->series[row];
    return concat(series_title(document->store, series.track), series.statistics.sampled ? " (sampled)" : "");
  };
  const auto hitches = [document](size_t row) {
    const FrameSeries& series = document->series[row];
    return series.statistics.measured == 0 ? Cell() : static_cast<int64_t>(series.hitch_count);
  };
  return {document->series.size(),
          {{"Series", Kind::kText, name},
           {"Frames", Kind::kCount,
            [document](size_t row) -> Cell {
              return static_cast<int64_t>(document->series[row].statistics.count);
            }},
           figure("Average", Kind::kFps, &FrameStatistics::avg_fps),
           figure("1% low", Kind::kFps, &FrameStatistics::low_1pct_fps),
           figure("Median", Kind::kMilliseconds, &FrameStatistics::p50_ms),
           figure("p99", Kind::kMilliseconds, &FrameStatistics::p99_ms),
           figure("Maximum", Kind::kMilliseconds, &FrameStatistics::max_ms),
           {"Hitches", Kind::kCount, hitches}}};
}

}  // namespace sightline::analyzer
