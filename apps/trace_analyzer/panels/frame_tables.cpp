#include "trace_analyzer/panels/frame_tables.h"

#include "analysis/conclusions.h"
#include "analysis/figures.h"
#include "base/text.h"
#include "trace_analyzer/model/wording.h"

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
           {"GPU busy", Kind::kDuration, [frame](size_t row) { return cell_of(frame(row).gpu_busy); }},
           {"Cause", Kind::kText,
            [document](size_t row) -> Cell { return document->conclusions->causes[row].sentence; },
            "What grew against the frames around it."}}};
}

Table brief_hitch_table(const DocumentPtr& document) {
  Table table = hitch_table(document);
  std::erase_if(table.columns, [](const Column& column) {
    return column.title == "Start" || column.title.endsWith("busy");
  });
  return table;
}

Table queue_table(const DocumentPtr& document) {
  using Kind = Column::Kind;
  const auto queue = [document](size_t row) -> const QueueUse& { return document->conclusions->queues[row]; };
  return {document->conclusions->queues.size(),
          {{"Queue", Kind::kText,
            [document, queue](size_t row) -> Cell { return queue_title(document->store, queue(row)); }},
           {"Busy", Kind::kShare, [queue](size_t row) { return cell_of(queue(row).utilisation); },
            "The union of its batches, over the time of the frames."},
           {"Batches", Kind::kCount,
            [queue](size_t row) -> Cell { return static_cast<int64_t>(queue(row).count); }},
           {"Submit to start", Kind::kMilliseconds,
            [queue](size_t row) { return cell_of(queue(row).mean_wait_ms); },
            "The mean time that a batch waited in the queue."}}};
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
