// Every figure that the stream view shows of the main frames. Made on a worker, and const from then on.
#pragma once

#include <functional>
#include <memory>

#include "base/condition.h"
#include "compare/pass_times.h"
#include "trace_analyzer/model/document.h"

namespace sightline::analyzer::stream {

struct FrameColumn {
  std::string title;
  // Empty for a count.
  std::string unit;
  int decimals = 0;
  // What stands for it in a filter, such as frame_ms or "Shadows".
  std::string filter_name;
  std::optional<Metric> metric;
  const diff::PassSeries* pass = nullptr;
  // By the frame's place. Nothing where it was not measured; 0 for a pass that did not run.
  std::function<std::optional<double>(size_t frame)> value;
  // The median, for columns of frames and passes. Of a pass, over all frames.
  std::optional<double> usual;
};

class FrameColumns {
 public:
  // Null if cancelled. The document must have frames.
  static std::shared_ptr<const FrameColumns> of(DocumentPtr document, Progress& progress);

  FrameColumns(DocumentPtr document, std::vector<diff::PassSeries> passes);
  FrameColumns(const FrameColumns&) = delete;
  FrameColumns& operator=(const FrameColumns&) = delete;

  const std::vector<Frame>& frames() const { return frames_; }
  int64_t origin() const { return document_->store.bounds().start; }
  bool is_hitch(size_t frame) const { return hitches_before_[frame + 1] != hitches_before_[frame]; }
  bool has_hitch(size_t first, size_t last) const { return hitches_before_[last] != hitches_before_[first]; }
  // Frame time comes first. Then the other metrics that were measured, the passes from the dearest down, and
  // the remaining counters.
  const std::vector<FrameColumn>& columns() const { return columns_; }

  // A name in quotes is a column's whole title, or a part of just one.
  Result<Condition> parse_filter(std::string_view text) const;
  bool matches(const Condition& filter, size_t frame) const;

 private:
  void add_metrics();
  void add_compiles();
  void add_passes();
  void add_counters();
  void add_metric(Metric metric, std::function<std::optional<double>(size_t frame)> value);
  Result<size_t> find_column(std::string_view name) const;

  DocumentPtr document_;
  const std::vector<Frame>& frames_;
  std::vector<diff::PassSeries> passes_;
  std::vector<uint32_t> hitches_before_;
  std::vector<FrameColumn> columns_;
  std::vector<size_t> metric_columns_;
};

using FrameColumnsPtr = std::shared_ptr<const FrameColumns>;

// With its unit, or "n/a".
std::string value_text(const FrameColumn& column, std::optional<double> value);
// Such as "hitch" or "start-up". Empty for most frames.
std::string frame_note(const FrameColumns& columns, size_t frame);

}  // namespace sightline::analyzer::stream
