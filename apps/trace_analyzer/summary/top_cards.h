// Where the time and the memory went.
#pragma once

#include "analysis/allocations.h"
#include "analysis/flame_graph.h"
#include "analysis/top_slices.h"
#include "trace_analyzer/view_context.h"

namespace sightline::analyzer {

class SummaryCard;

struct Tops {
  std::vector<TopList> lists;
  std::vector<SampledFunction> functions;
  std::vector<NamedAllocation> allocations;
};

// For a worker.
Tops find_tops(const Store& store, Progress& progress);
// None for what the capture lacks.
std::vector<SummaryCard*> make_top_cards(const ViewContext& context, const Tops& tops);

}  // namespace sightline::analyzer
