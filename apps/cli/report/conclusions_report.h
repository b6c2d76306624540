// The part of the report that concludes, for scripts and for people.
#pragma once

#include "../output.h"
#include "analysis/allocations.h"
#include "analysis/conclusions.h"
#include "analysis/flame_graph.h"
#include "analysis/frame_statistics.h"

namespace sightline::cli {

constexpr size_t kTopCount = 10;

struct Concluded {
  explicit Concluded(const Store& capture);

  const Store& store;
  FrameStatistics statistics;
  std::vector<Hitch> hitches;
  Conclusions conclusions;
  std::vector<NamedAllocation> allocations;
  SampledFunctions functions;
};

// Adds keys to the report and to its "frames".
void add_conclusions(Json& report, const Concluded& concluded);

// The verdict, findings and hitches.
std::string answers_text(const Concluded& concluded);
// What follows the heading of the frames.
std::string figures_text(const Concluded& concluded);
// Queues, sampled functions and allocations.
std::string platform_text(const Concluded& concluded);

}  // namespace sightline::cli
