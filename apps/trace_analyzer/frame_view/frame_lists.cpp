#include "trace_analyzer/frame_view/frame_lists.h"

#include "trace_analyzer/frame_view/command_description.h"
#include "trace_analyzer/frame_view/frame_controls.h"

namespace sightline::analyzer {

Table pipeline_table(const inspect::CommandTreePtr& tree) {
  const auto total = [tree](inspect::MeasureIndex measure) {
    return [tree, measure](size_t row) {
      // A table's cell cannot say "at least". The details of the pipeline do.
      const inspect::CommandTotals& totals = tree->pipelines()[row].totals;
      return measure >= inspect::kFirstStatistic && totals.is_partial(measure)
                 ? Cell()
                 : cell_of(totals.figures[measure]);
    };
  };
  const auto longest = [tree](size_t row) {
    return cell_of(tree->figure(tree->pipelines()[row].dearest, inspect::kGpuTime));
  };
  return {
      tree->pipelines().size(),
      {{"Pipeline", Column::Kind::kText, [tree](size_t row) { return Cell(tree->pipelines()[row].name); }},
       {"GPU time", Column::Kind::kDuration, total(inspect::kGpuTime),
        "How long at least one of its timed commands was running.\n" + short_display(kDrawsOverlap)},
       {"Commands", Column::Kind::kCount, total(inspect::kCommandCount)},
       {"Longest", Column::Kind::kDuration, longest, "The time of its longest command"},
       {"Fragments", Column::Kind::kCount, total(inspect::kFragmentInvocations), "Fragment invocations"}}};
}

int CapturedFrameModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(frames_.size());
}

QVariant CapturedFrameModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid() || role != Qt::DisplayRole) return {};
  return short_display(captured_frame_title(store_, frames_[index.row()]));
}

}  // namespace sightline::analyzer
