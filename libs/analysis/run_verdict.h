// What bounds a run of frames, with the numbers behind it. The rule for one frame is verdict_of().
#pragma once

#include <optional>
#include <span>
#include <string>

#include "capture/timeline/verdict.h"

namespace sightline {

// Means over some frames, each absent if none of them has it.
struct FrameBudget {
  size_t frames = 0;
  std::optional<double> frame_ms;
  std::optional<double> cpu_busy_ms;
  std::optional<double> gpu_busy_ms;
  std::optional<double> display_wait_ms;
  std::optional<double> sleep_ms;
  std::optional<double> refresh_ms;
};

struct RunVerdict {
  Verdict verdict = Verdict::kUnknown;
  VerdictTally tally;
  // Of the frames that have the verdict, or of all if it is kMixed.
  FrameBudget budget;
  // Sentences: the numbers, or for kUnknown what is missing; and what to try.
  std::string evidence;
  std::string advice;

  // Of the frames' time, from 0 to 1. Absent without frames.
  std::optional<double> share(Verdict of) const;
};

// Those that a frame can have, in the order in which to list them.
constexpr Verdict kFrameVerdicts[] = {Verdict::kGpu, Verdict::kCpu, Verdict::kVsync, Verdict::kIdle,
                                      Verdict::kUnknown};

// Start-up and cut frames take no part, nor do frames that a frame capture slowed.
RunVerdict verdict_of_run(std::span<const Frame> frames);

// "GPU-bound 70%, CPU-bound 30%", without verdicts that no frame has.
std::string shares_text(const RunVerdict& run);
// "98%", from a share of 1. Only nothing is 0%, and only the whole 100%.
std::string percent_text(double share);

}  // namespace sightline
