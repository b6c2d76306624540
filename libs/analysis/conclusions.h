// Everything that is concluded from a capture, for the report and the analyzer alike.
#pragma once

#include "analysis/findings.h"
#include "analysis/gpu_clock.h"
#include "analysis/hitch_causes.h"
#include "analysis/pacing.h"
#include "analysis/run_verdict.h"
#include "analysis/verdict_band.h"

namespace sightline {

// All about the store's main frames.
struct Conclusions {
  RunVerdict verdict;
  VerdictBand band;
  // One for each hitch.
  std::vector<HitchCause> causes;
  // Absent if the capture lacks what they are found from.
  std::optional<std::vector<Finding>> findings;
  Pacing pacing;
  std::vector<QueueUse> queues;
  Histogram histogram;
  std::optional<size_t> typical_frame;
  std::optional<ClockWarning> clock;
};

constexpr std::string_view kNoFindingsPossible =
    "n/a: findings need several frames with their Vulkan calls and GPU times.";

Conclusions conclude(const Store& store, std::span<const Hitch> hitches);

// Without those that the file only names, as PyTorch does with each GPU that it might have used.
std::vector<const Process*> processes_to_report(const Store& store);

}  // namespace sightline
