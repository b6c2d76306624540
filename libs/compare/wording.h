// How the command line and the analyzer put a comparison.
#pragma once

#include "compare/comparison.h"

namespace sightline::diff {

// "+12.3%".
std::string percent_text(double percent);
// Each gives "n/a" for what was not measured.
std::string time_text(std::optional<double> ms);
std::string difference_text(const Change& change);
std::string change_text(const Change& change);
std::string interval_text(const Change& change);

// Nothing where a percentage would mean nothing, as from a time of 0.
std::optional<Estimate> shown_estimate(const Change& change);
// Of the times, with an added pass's as a gain and a removed one's as a loss.
std::optional<double> difference_ms(const Change& change);

// Such as "slower in spikes", or why it was not compared.
std::string outcome_text(const Change& change);
// Such as "label path, other shaders". Empty unless it is a pass of both captures.
std::string match_text(const Change& change);
// "300 frames compared, after 12 of warm-up".
std::string frames_text(const FrameCounts& frames);
// One sentence on the whole comparison.
std::string headline(const Comparison& comparison);
// "Passed: ..." or "Failed: ...".
std::string gate_sentence(const Comparison& comparison, double limit_percent);
// What is missing and the warnings, each marked as that.
std::vector<std::string> caveat_lines(const Comparison& comparison);

}  // namespace sightline::diff
