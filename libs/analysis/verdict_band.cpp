#include "analysis/verdict_band.h"

#include <algorithm>

#include "analysis/run_verdict.h"

namespace sightline {

VerdictBand::VerdictBand(std::span<const Frame> frames) {
  VerdictTally so_far;
  bool any_known = false;
  for (const Frame& frame : frames) {
    const Interval time{std::max(frame.cpu.start, runs_.empty() ? INT64_MIN : runs_.back().time.end),
                        frame.cpu.end};
    if (!frame.counts_in_statistics() || time.duration() <= 0) continue;
    const Verdict verdict = verdict_of(frame);
    any_known = any_known || verdict != Verdict::kUnknown;
    if (runs_.empty() || runs_.back().verdict != verdict || runs_.back().time.end != time.start)
      runs_.push_back({time, verdict, so_far});
    runs_.back().time.end = time.end;
    so_far.add(verdict, time.duration());
  }
  if (!any_known) runs_ = {};
}

std::span<const VerdictBand::Run> VerdictBand::runs_in(Interval time) const {
  const auto first = std::partition_point(runs_.begin(), runs_.end(),
                                          [&](const Run& run) { return run.time.end <= time.start; });
  return {first, std::partition_point(first, runs_.end(),
                                      [&](const Run& run) { return run.time.start < time.end; })};
}

std::optional<Verdict> VerdictBand::prevailing(Interval time) const {
  const std::span<const Run> runs = runs_in(time);
  if (runs.empty()) return std::nullopt;
  const Run& first = runs.front();
  const Run& last = runs.back();
  const auto time_of = [&](Verdict verdict) {
    int64_t sum = last.before.time(verdict) - first.before.time(verdict);
    if (last.verdict == verdict) sum += std::min(last.time.end, time.end) - last.time.start;
    if (first.verdict == verdict) sum -= std::max(first.time.start, time.start) - first.time.start;
    return sum;
  };
  return *std::max_element(std::begin(kFrameVerdicts), std::end(kFrameVerdicts),
                           [&](Verdict a, Verdict b) { return time_of(a) < time_of(b); });
}

}  // namespace sightline
