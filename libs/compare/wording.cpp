#include "compare/wording.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace sightline::diff {
namespace {

constexpr const char* kNoFigure = "n/a";
constexpr size_t kMostChangesNamed = 5;

std::string reason_not_compared(const Change& change) {
  const auto is_untimed = [](const Measured& side) { return side.timed == 0 && side.untimed != 0; };
  if (is_untimed(change.base) && is_untimed(change.changed)) return "not measured";
  if (is_untimed(change.base)) return "not measured in base";
  return is_untimed(change.changed) ? "not measured in new" : "too few frames";
}

// Of the passes with that outcome, the one that moved by the most time; else the first figure of the frame.
const Change* most_notable(const Comparison& comparison, Outcome outcome) {
  const Change* notable = nullptr;
  for (const Change& change : comparison.changes) {
    if (change.outcome != outcome || change.is_negligible) continue;
    const bool replaces =
        notable == nullptr || (change.subject == Subject::kPass &&
                               (notable->subject != Subject::kPass ||
                                std::abs(*difference_ms(change)) > std::abs(*difference_ms(*notable))));
    if (replaces) notable = &change;
  }
  return notable;
}

std::string names_of(const std::vector<const Change*>& changes) {
  std::string names;
  for (size_t i = 0; i < std::min(changes.size(), kMostChangesNamed); ++i)
    names += concat(i == 0 ? "" : ", ", '"', changes[i]->title, '"');
  return changes.size() > kMostChangesNamed
             ? concat(names, " and ", changes.size() - kMostChangesNamed, " more")
             : names;
}

}  // namespace

std::string percent_text(double percent) {
  if (percent >= 99'999.5) return "over +99999%";
  return concat(percent < 0 ? "-" : "+", fixed_decimal(std::abs(percent), std::abs(percent) < 99.95 ? 1 : 0),
                "%");
}

std::string time_text(std::optional<double> ms) {
  return ms ? concat(fixed_decimal(*ms, 3), " ms") : kNoFigure;
}

std::optional<Estimate> shown_estimate(const Change& change) {
  return change.estimate && change.estimate->base_ms > 0 ? change.estimate : std::nullopt;
}

std::optional<double> difference_ms(const Change& change) {
  if (change.estimate) return change.estimate->changed_ms - change.estimate->base_ms;
  if (change.outcome == Outcome::kAdded) return change.changed.ms;
  if (change.outcome == Outcome::kRemoved && change.base.ms) return -*change.base.ms;
  return std::nullopt;
}

std::string difference_text(const Change& change) {
  const std::optional<double> ms = difference_ms(change);
  return ms ? concat(*ms < 0 ? "-" : "+", time_text(std::abs(*ms))) : kNoFigure;
}

std::string change_text(const Change& change) {
  const std::optional<Estimate> estimate = shown_estimate(change);
  return estimate ? percent_text(estimate->percent) : kNoFigure;
}

std::string interval_text(const Change& change) {
  const std::optional<Estimate> estimate = shown_estimate(change);
  return estimate ? concat(percent_text(estimate->low_percent), " to ", percent_text(estimate->high_percent))
                  : kNoFigure;
}

std::string outcome_text(const Change& change) {
  const auto frames_of = [](const Measured& side) {
    const size_t frames = side.timed + side.untimed;
    return frames < kLeastSamples ? concat(", in ", count_of(frames, "frame")) : "";
  };
  switch (change.outcome) {
    case Outcome::kSlower:
    case Outcome::kFaster:
      return concat(change.outcome == Outcome::kSlower ? "slower" : "faster",
                    change.estimate->statistic == Statistic::kMean ? " in spikes" : "",
                    change.is_negligible ? ", negligibly" : "");
    case Outcome::kWithinNoise:
      return "within noise";
    case Outcome::kAdded:
      return "added" + frames_of(change.changed);
    case Outcome::kRemoved:
      return "removed" + frames_of(change.base);
    case Outcome::kNotCompared:
      return reason_not_compared(change);
  }
  return {};
}

std::string match_text(const Change& change) {
  // By MatchedBy.
  constexpr std::string_view kWays[] = {"label path", "name", "shaders", "position"};
  if (!change.matched_by) return {};
  return concat(kWays[static_cast<size_t>(*change.matched_by)],
                change.has_other_shaders() ? ", other shaders" : "",
                change.base.title != change.title ? concat(", was ", change.base.title) : "");
}

std::string frames_text(const FrameCounts& frames) {
  return concat(frames.compared, " of ", count_of(frames.all, "frame"), " compared",
                frames.warm_up == 0 ? "" : concat(", after ", frames.warm_up, " of warm-up"));
}

std::string headline(const Comparison& comparison) {
  if (!comparison.changes.front().estimate) return "There are too few frames to compare.";
  for (const Outcome outcome : {Outcome::kSlower, Outcome::kFaster}) {
    const Change* notable = most_notable(comparison, outcome);
    if (notable == nullptr) continue;
    return concat(notable->subject == Subject::kPass ? concat('"', notable->title, '"') : notable->title,
                  " is ", outcome_text(*notable), ": from ", time_text(notable->base.ms), " to ",
                  time_text(notable->changed.ms),
                  shown_estimate(*notable) ? concat(" (", change_text(*notable), ")") : "", ".");
  }
  return "Nothing that was measured is surely slower or faster.";
}

std::vector<std::string> caveat_lines(const Comparison& comparison) {
  std::vector<std::string> lines;
  lines.reserve(comparison.warnings.size() + comparison.missing.size());
  for (const std::string& missing : comparison.missing) lines.push_back("Missing: " + missing);
  for (const std::string& warning : comparison.warnings) lines.push_back("Warning: " + warning);
  return lines;
}

std::string gate_sentence(const Comparison& comparison, double limit_percent) {
  std::vector<const Change*> regressions;
  std::vector<const Change*> unsure;
  for (const Change& change : comparison.changes) {
    if (is_regression(change, limit_percent)) {
      regressions.push_back(&change);
    } else if (change.estimate && change.estimate->percent > limit_percent && !change.is_negligible) {
      unsure.push_back(&change);
    }
  }
  const std::string slower = concat("surely slower by more than ", shortest_decimal(limit_percent), "%");
  if (!regressions.empty()) {
    return concat("Failed: ", names_of(regressions), regressions.size() == 1 ? " is " : " are ", slower,
                  comparison.missing.empty() ? "." : ", and data is missing.");
  }
  if (!comparison.missing.empty()) return "Failed: data is missing, so a regression could go unseen.";
  return concat("Passed: nothing is ", slower, ".",
                unsure.empty() ? ""
                               : concat(" Noise leaves it open for ", names_of(unsure),
                                        "; record more frames, or on a quieter machine."));
}

}  // namespace sightline::diff
