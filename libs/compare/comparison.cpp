#include "compare/comparison.h"

#include <algorithm>
#include <cmath>

#include "analysis/frame_statistics.h"
#include "compare/caveats.h"

namespace sightline::diff {
namespace {

// The times of the frames that take part, and how many of those have none.
struct Times {
  std::vector<float> ms;
  size_t untimed = 0;
};

std::optional<int64_t> figure_of(const Frame& frame, Subject subject) {
  if (subject == Subject::kFrameTime) return frame.cpu.duration();
  return subject == Subject::kCpuBusy ? frame.cpu_busy : frame.gpu_busy;
}

// One capture, and which of its frames take part.
class Run {
 public:
  explicit Run(const Store& store) {
    if (const Track* track = store.main_frames()) frames_ = track->frames;
    for (const Frame& frame : frames_) takes_part_.push_back(is_ordinary(frame));
    counts_ = {frames_.size(), 0,
               static_cast<size_t>(std::count(takes_part_.begin(), takes_part_.end(), true))};
  }

  const FrameCounts& counts() const { return counts_; }

  void leave_out_first(size_t count) {
    for (size_t i = 0; counts_.warm_up < count; ++i) {
      if (takes_part_[i]) ++counts_.warm_up;
      takes_part_[i] = false;
    }
    counts_.compared -= count;
  }

  Times times_of(Subject subject) const {
    Times times;
    for (size_t i = 0; i < frames_.size(); ++i) {
      if (!takes_part_[i]) continue;
      if (const std::optional<int64_t> figure = figure_of(frames_[i], subject)) {
        times.ms.push_back(static_cast<float>(to_milliseconds(std::max<int64_t>(*figure, 0))));
      } else {
        ++times.untimed;
      }
    }
    return times;
  }

  Times times_of(const PassSeries& pass) const {
    Times times;
    for (const PassSample& sample : pass.samples) {
      if (!takes_part_[sample.frame]) continue;
      if (std::isnan(sample.ms)) {
        ++times.untimed;
      } else {
        times.ms.push_back(sample.ms);
      }
    }
    return times;
  }

  // Such as uploads at start-up.
  bool leaves_out(const PassSeries& pass) const {
    return std::none_of(pass.samples.begin(), pass.samples.end(),
                        [&](const PassSample& sample) { return takes_part_[sample.frame]; });
  }

 private:
  std::span<const Frame> frames_;
  std::vector<bool> takes_part_;
  FrameCounts counts_;
};

// The same number from both, so that two runs of one script stay in step.
void leave_out_warm_up(Run& base, Run& changed) {
  const size_t shorter = std::min(base.counts().compared, changed.counts().compared);
  const size_t wanted = std::max(warm_up_length(base.times_of(Subject::kFrameTime).ms),
                                 warm_up_length(changed.times_of(Subject::kFrameTime).ms));
  const size_t count = std::min({wanted, shorter / 5, shorter - std::min(shorter, kLeastSamples)});
  base.leave_out_first(count);
  changed.leave_out_first(count);
}

std::optional<Estimate> telling_estimate(const Times& base, const Times& changed, const Company& company) {
  const std::optional<Estimate> typical = estimate_change(base.ms, changed.ms, Statistic::kTypical, company);
  if (!typical) return std::nullopt;
  const Estimate mean = *estimate_change(base.ms, changed.ms, Statistic::kMean, company);
  const bool spikes_grew = mean.low_percent > std::max(0.0, typical->percent);
  const bool spikes_shrank = typical->low_percent <= 0 && mean.high_percent < std::min(0.0, typical->percent);
  return spikes_grew || spikes_shrank ? mean : *typical;
}

void measure(Change& change, const Times& base, const Times& changed, const Company& company) {
  const auto count = [](Measured& side, const Times& times) {
    side.timed = times.ms.size();
    side.untimed = times.untimed;
    if (!times.ms.empty()) side.ms = typical_of(times.ms);
  };
  count(change.base, base);
  count(change.changed, changed);
  change.estimate = telling_estimate(base, changed, company);
  if (!change.estimate) return;
  change.base.ms = change.estimate->base_ms;
  change.changed.ms = change.estimate->changed_ms;
  change.outcome = change.estimate->low_percent > 0    ? Outcome::kSlower
                   : change.estimate->high_percent < 0 ? Outcome::kFaster
                                                       : Outcome::kWithinNoise;
}

// The busier side's time rather than the frame's, which a display or a limiter may stretch.
void mark_negligible(std::vector<Change>& changes) {
  double work_ms = 0;
  for (const Change& change : changes) {
    if (change.subject == Subject::kCpuBusy || change.subject == Subject::kGpuBusy)
      work_ms = std::max(work_ms, change.base.ms.value_or(0));
  }
  for (Change& change : changes) {
    change.is_negligible =
        (change.outcome == Outcome::kSlower || change.outcome == Outcome::kFaster) &&
        std::abs(*change.changed.ms - *change.base.ms) < work_ms * kNegligiblePercent / 100;
  }
}

std::optional<std::vector<PassSeries>> compared_passes(const Store& store, const Run& run,
                                                       Progress& progress) {
  std::optional<std::vector<PassSeries>> passes = pass_times(store, progress);
  if (passes) std::erase_if(*passes, [&](const PassSeries& pass) { return run.leaves_out(pass); });
  return passes;
}

double shared_shift_of(const std::vector<PassMatch>& matches, const std::vector<PassSeries>& base_passes,
                       const Run& base, const std::vector<PassSeries>& changed_passes, const Run& changed) {
  std::vector<double> shifts;
  for (const PassMatch& match : matches) {
    if (!match.by) continue;
    const Times before = base.times_of(base_passes[*match.base]);
    const Times after = changed.times_of(changed_passes[*match.changed]);
    if (std::min(before.ms.size(), after.ms.size()) < kLeastSamples) continue;
    if (const double shift = std::log(typical_of(after.ms) / typical_of(before.ms)); std::isfinite(shift))
      shifts.push_back(shift);
  }
  if (shifts.empty()) return 0;
  std::sort(shifts.begin(), shifts.end());
  return (shifts[(shifts.size() - 1) / 2] + shifts[shifts.size() / 2]) / 2;
}

}  // namespace

std::optional<Comparison> compare_captures(const Store& base, const Store& changed, Progress& progress) {
  Run base_run(base);
  Run changed_run(changed);
  leave_out_warm_up(base_run, changed_run);
  progress.begin_phase(0.4);
  const auto base_passes = compared_passes(base, base_run, progress);
  progress.begin_phase(0.8);
  const auto changed_passes = compared_passes(changed, changed_run, progress);
  if (!base_passes || !changed_passes) return std::nullopt;
  progress.begin_phase(1);

  constexpr std::pair<Subject, std::string_view> kWholeFrame[] = {
      {Subject::kFrameTime, "Frame time"}, {Subject::kCpuBusy, "CPU busy"}, {Subject::kGpuBusy, "GPU busy"}};
  const std::vector<PassMatch> matches = match_passes(*base_passes, *changed_passes);
  Company company{.shared_shift =
                      shared_shift_of(matches, *base_passes, base_run, *changed_passes, changed_run)};
  // Each row is estimated by both statistics.
  company.comparisons =
      2 * (std::size(kWholeFrame) +
           std::count_if(matches.begin(), matches.end(), [](const PassMatch& match) { return match.by; }));
  Comparison comparison{base_run.counts(), changed_run.counts()};
  for (const auto& [subject, title] : kWholeFrame) {
    Change& change = comparison.changes.emplace_back(Change{subject, std::string(title)});
    measure(change, base_run.times_of(subject), changed_run.times_of(subject), company);
  }
  for (const PassMatch& match : matches) {
    if (!progress.report(comparison.changes.size(), matches.size() + std::size(kWholeFrame)))
      return std::nullopt;
    Change& change = comparison.changes.emplace_back(Change{.matched_by = match.by});
    const auto take = [&](const PassSeries& pass, const Run& run, Measured& side) {
      change.title = side.title = pass.title;
      side.shaders = pass.shaders;
      side.longest = pass.longest;
      return run.times_of(pass);
    };
    const Times before = match.base ? take((*base_passes)[*match.base], base_run, change.base) : Times();
    const Times after =
        match.changed ? take((*changed_passes)[*match.changed], changed_run, change.changed) : Times();
    measure(change, before, after, company);
    // A capture with too few frames shows too little to say that a pass is gone.
    const bool sees_enough = (match.base ? changed_run : base_run).counts().compared >= kLeastSamples;
    if (!match.by && sees_enough) change.outcome = match.base ? Outcome::kRemoved : Outcome::kAdded;
  }
  mark_negligible(comparison.changes);
  comparison.warnings = warnings_about(base, changed);
  comparison.missing = missing_from(comparison, base, changed);
  return comparison;
}

bool is_regression(const Change& change, double limit_percent) {
  return change.estimate && !change.is_negligible && change.estimate->low_percent > limit_percent;
}

bool passes_gate(const Comparison& comparison, double limit_percent) {
  return comparison.missing.empty() &&
         std::none_of(comparison.changes.begin(), comparison.changes.end(),
                      [&](const Change& change) { return is_regression(change, limit_percent); });
}

}  // namespace sightline::diff
