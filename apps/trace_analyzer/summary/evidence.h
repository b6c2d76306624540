// Ways from a conclusion to the timeline.
#pragma once

#include "analysis/slice_roles.h"
#include "trace_analyzer/view_context.h"

namespace sightline::analyzer {

// Shows the stretch, and selects the slice, or else marks the stretch as the range.
void show_evidence(const ViewContext& context, const Evidence& evidence);
// By its place among the document's hitches. Without a slice to blame, the frame is selected.
void show_cause_of_hitch(const ViewContext& context, size_t hitch);
// By its place among the main frames.
void show_main_frame(const ViewContext& context, size_t frame);

}  // namespace sightline::analyzer
