// What changed between two captures, and whether a build should fail for it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compare/estimate.h"
#include "compare/pass_matching.h"

namespace sightline::diff {

// What is compared.
enum class Subject : uint8_t { kFrameTime, kCpuBusy, kGpuBusy, kPass };

enum class Outcome : uint8_t {
  kSlower,
  kFaster,
  // The interval includes 0.
  kWithinNoise,
  kAdded,
  kRemoved,
  // A side has too few frames with a time for it.
  kNotCompared,
};

// One capture's part in a change. Counts leave out the frames that are not compared.
struct Measured {
  size_t timed = 0;
  // Frames in which it ran but has no time.
  size_t untimed = 0;
  // By the estimate's statistic, if there is one.
  std::optional<double> ms;
  // For a pass.
  std::string title;
  std::string shaders;
  std::optional<SliceRef> longest;
};

struct Change {
  Subject subject = Subject::kPass;
  std::string title;
  std::optional<MatchedBy> matched_by;
  Measured base;
  Measured changed;
  // Of the typical time, unless spikes have surely moved the mean further.
  std::optional<Estimate> estimate;
  Outcome outcome = Outcome::kNotCompared;
  // Slower or faster, but by less than kNegligiblePercent of a frame's work.
  bool is_negligible = false;

  bool has_other_shaders() const {
    return !base.shaders.empty() && !changed.shaders.empty() && base.shaders != changed.shaders;
  }
};

constexpr double kNegligiblePercent = 0.5;

struct FrameCounts {
  size_t all = 0;
  size_t warm_up = 0;
  // Without the warm-up, nor start-up, cut and disturbed frames.
  size_t compared = 0;
};

struct Comparison {
  FrameCounts base_frames;
  FrameCounts changed_frames;
  // Frame time, CPU busy and GPU busy; then the passes in the order in which they run.
  std::vector<Change> changes;
  // Sentences: why the captures may not be alike, and what they lack for a judgement.
  std::vector<std::string> warnings;
  std::vector<std::string> missing;
};

// Linear in the size of both. Nothing if cancelled.
std::optional<Comparison> compare_captures(const Store& base, const Store& changed, Progress& progress);

// Whether it matters and its whole interval lies above the limit.
bool is_regression(const Change& change, double limit_percent);
bool passes_gate(const Comparison& comparison, double limit_percent);

}  // namespace sightline::diff
