// Frames' verdicts over time, joined into runs, so that drawing them costs by pixels and not by frames.
#pragma once

#include <span>
#include <vector>

#include "capture/timeline/verdict.h"

namespace sightline {

class VerdictBand {
 public:
  struct Run {
    Interval time;
    Verdict verdict = Verdict::kUnknown;
    // Of all earlier runs.
    VerdictTally before;
  };

  VerdictBand() = default;
  // Start-up and cut frames leave gaps. It is empty if no frame has a verdict.
  explicit VerdictBand(std::span<const Frame> frames);

  bool empty() const { return runs_.empty(); }
  // Those that share some time with the interval, in logarithmic time.
  std::span<const Run> runs_in(Interval time) const;
  // The one with the most time in the interval, if any frame is there.
  std::optional<Verdict> prevailing(Interval time) const;

 private:
  std::vector<Run> runs_;
};

}  // namespace sightline
