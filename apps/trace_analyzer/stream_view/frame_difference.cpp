#include "trace_analyzer/stream_view/frame_difference.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "compare/comparison.h"
#include "compare/wording.h"

namespace sightline::analyzer::stream {
namespace {

std::string sentence_about(const FrameDifference::Line& pass, const FrameDifference::Line& frame_time) {
  if (!pass.difference()) return "No pass has a time on both sides.";
  const double ms = *pass.difference();
  if (std::abs(ms) <= *frame_time.ms * diff::kNegligiblePercent / 100) return "No pass differs by much.";
  const bool explains_little = ms / *frame_time.difference() < 0.1 && std::abs(*frame_time.difference()) > 1;
  return concat('"', pass.column->title, "\" differs most: ", diff::time_text(std::abs(ms)),
                ms > 0 ? " more" : " less",
                explains_little ? ", which does not explain the frame time." : ".");
}

}  // namespace

FrameDifference frame_difference(const FrameColumns& columns, size_t frame, std::optional<size_t> reference) {
  FrameDifference result;
  std::vector<FrameDifference::Line> passes;
  for (const FrameColumn& column : columns.columns()) {
    const bool is_total = column.metric == Metric::kFrameTime || column.metric == Metric::kCpuBusy ||
                          column.metric == Metric::kGpuBusy || column.metric == Metric::kCompileTime;
    if (!is_total && column.pass == nullptr) continue;
    const FrameDifference::Line line{&column, column.value(frame),
                                     reference ? column.value(*reference) : column.usual};
    if (is_total) {
      result.lines.push_back(line);
    } else if (column.pass->ms_in(frame) ||
               (reference ? column.pass->ms_in(*reference).has_value() : column.usual > 0)) {
      passes.push_back(line);
    }
  }
  const auto size_of = [](const FrameDifference::Line& line) {
    return line.difference() ? std::abs(*line.difference()) : -1;
  };
  std::stable_sort(passes.begin(), passes.end(),
                   [&](const auto& a, const auto& b) { return size_of(a) > size_of(b); });
  if (!passes.empty()) result.sentence = sentence_about(passes.front(), result.lines.front());
  result.lines.insert(result.lines.end(), passes.begin(), passes.end());
  return result;
}

}  // namespace sightline::analyzer::stream
