#include "trace_analyzer/summary/evidence.h"

#include "analysis/conclusions.h"
#include "trace_analyzer/timeline/timeline_pane.h"

namespace sightline::analyzer {

void show_evidence(const ViewContext& context, const Evidence& evidence) {
  context.show(View::kTimeline);
  const int64_t margin = evidence.time.duration() / 4;
  context.timeline->reveal_time({evidence.time.start - margin, evidence.time.end + margin});
  if (evidence.slice) return context.timeline->reveal_slice(*evidence.slice);
  context.timeline->select_slice(std::nullopt);
  context.timeline->select_range(evidence.time);
}

void show_cause_of_hitch(const ViewContext& context, size_t hitch) {
  const Evidence& evidence = context.document->conclusions->causes[hitch].evidence;
  if (evidence.slice) return show_evidence(context, evidence);
  show_main_frame(context, context.document->hitches[hitch].index);
}

void show_main_frame(const ViewContext& context, size_t frame) {
  context.show(View::kTimeline);
  context.timeline->reveal_frame(frame);
}

}  // namespace sightline::analyzer
