#include "compare/estimate.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

namespace sightline::diff {
namespace {

constexpr size_t kLeastStretches = 10;
constexpr size_t kMostStretches = 20;
constexpr size_t kLeastFramesInStretch = 10;
constexpr size_t kLongestWarmUp = 600;
constexpr double kLeastMs = 1e-6;
// What timestamps and the gaps between commands leave open.
constexpr double kResolutionMs = 0.002;
// Two runs differ by more than either shows: in where memory lies, in temperature, in their neighbours. One
// run cannot measure that, so it is allowed for: this much always, and more where frames jitter.
constexpr double kLeastDrift = 0.02;
constexpr double kDriftPerJitter = 1.25;
// A shift that the passes share counts as drift too, but only as far as the jitter makes that plausible.
constexpr double kSharedDriftPerJitter = 4;
constexpr double kMostSharedDrift = 0.25;

double mean_of(std::span<const float> times) {
  return std::accumulate(times.begin(), times.end(), 0.0) / static_cast<double>(times.size());
}

double level_of(std::span<const float> times, Statistic statistic) {
  return statistic == Statistic::kMean ? mean_of(times) : typical_of(times);
}

// The median step from one frame to the next but one, or to the next if that is smaller. Work that
// alternates between frames is no noise.
double jitter_of(std::span<const float> times) {
  double least = INFINITY;
  for (const size_t lag : {1, 2}) {
    std::vector<float> steps(times.size() - lag);
    for (size_t i = 0; i < steps.size(); ++i) steps[i] = std::abs(times[i + lag] - times[i]);
    const auto middle = steps.begin() + std::ssize(steps) / 2;
    std::nth_element(steps.begin(), middle, steps.end());
    least = std::min<double>(least, *middle);
  }
  return least;
}

// The logarithm of the runs' ratio in each stretch, in which a scene that is heavy in both cancels out.
std::vector<double> stretch_ratios(std::span<const float> base, std::span<const float> changed,
                                   Statistic statistic) {
  const size_t count = std::clamp(std::min(base.size(), changed.size()) / kLeastFramesInStretch,
                                  kLeastStretches, kMostStretches);
  const auto level = [&](std::span<const float> times, size_t stretch) {
    const size_t first = times.size() * stretch / count;
    const size_t last = times.size() * (stretch + 1) / count;
    return level_of(times.subspan(first, last - first), statistic) + kResolutionMs;
  };
  std::vector<double> ratios(count);
  for (size_t i = 0; i < count; ++i) ratios[i] = std::log(level(changed, i) / level(base, i));
  return ratios;
}

// Draws in the `count` most extreme at each end, as Yuen's test does for trimmed means.
void winsorize(std::vector<double>& values, size_t count) {
  std::vector<double> sorted = values;
  std::sort(sorted.begin(), sorted.end());
  for (double& value : values) value = std::clamp(value, sorted[count], sorted[sorted.size() - 1 - count]);
}

struct Scatter {
  double variance = 0;
  // The part that neighbouring stretches share. More frames would not average it away.
  double wander = 0;
};

Scatter scatter_of(const std::vector<double>& values) {
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  Scatter scatter;
  for (size_t i = 0; i < values.size(); ++i) {
    scatter.variance += (values[i] - mean) * (values[i] - mean) / (count - 1);
    if (i > 0) scatter.wander += (values[i] - mean) * (values[i - 1] - mean) / (count - 1);
  }
  scatter.wander = std::max(0.0, scatter.wander);
  return scatter;
}

// The probability that Student's t lies within the bound, by the finite series for whole degrees of freedom.
double student_within(double bound, size_t degrees) {
  const double angle = std::atan(bound / std::sqrt(static_cast<double>(degrees)));
  const double cosine = std::cos(angle);
  const bool is_odd = degrees % 2 == 1;
  double term = is_odd ? cosine : 1;
  double sum = 0;
  for (size_t power = is_odd ? 1 : 0; power + 2 <= degrees; power += 2) {
    sum += term;
    term *= cosine * cosine * static_cast<double>(power + 1) / static_cast<double>(power + 2);
  }
  return is_odd ? (angle + std::sin(angle) * sum) * 2 / std::numbers::pi : std::sin(angle) * sum;
}

}  // namespace

double student_bound(double probability, size_t degrees_of_freedom) {
  double low = 0;
  double high = 1e4;
  while (high - low > 1e-4) {
    const double middle = (low + high) / 2;
    (student_within(middle, degrees_of_freedom) < 1 - probability ? low : high) = middle;
  }
  return high;
}

double typical_of(std::span<const float> times) {
  std::vector<float> copy(times.begin(), times.end());
  const ptrdiff_t quarter = std::ssize(copy) / 4;
  std::nth_element(copy.begin(), copy.begin() + quarter, copy.end());
  if (quarter != 0) std::nth_element(copy.begin() + quarter, copy.end() - quarter, copy.end());
  return mean_of({copy.begin() + quarter, copy.end() - quarter});
}

// White's MSER rule: the cut after which the mean of the rest is known best.
size_t warm_up_length(std::span<const float> frame_times) {
  const size_t most = std::min(frame_times.size() / 5, kLongestWarmUp);
  size_t best = 0;
  double least_error = INFINITY;
  double mean = 0;
  double squares = 0;
  for (size_t cut = frame_times.size(); cut-- > 0;) {
    const auto count = static_cast<double>(frame_times.size() - cut);
    const double step = frame_times[cut] - mean;
    mean += step / count;
    squares += step * (frame_times[cut] - mean);
    if (cut > most || squares / (count * count) > least_error) continue;
    least_error = squares / (count * count);
    best = cut;
  }
  return best;
}

std::optional<Estimate> estimate_change(std::span<const float> base, std::span<const float> changed,
                                        Statistic statistic, const Company& company) {
  if (std::min(base.size(), changed.size()) < kLeastSamples) return std::nullopt;
  Estimate estimate{statistic, level_of(base, statistic), level_of(changed, statistic)};
  const double base_ms = std::max(estimate.base_ms, kLeastMs);
  const double changed_ms = std::max(estimate.changed_ms, kLeastMs);

  std::vector<double> ratios = stretch_ratios(base, changed, statistic);
  const size_t trimmed = statistic == Statistic::kTypical ? ratios.size() / 10 : 0;
  winsorize(ratios, trimmed);
  const Scatter scatter = scatter_of(ratios);
  const size_t kept = ratios.size() - 2 * trimmed;
  const double error =
      std::sqrt(scatter.variance * static_cast<double>(ratios.size())) / static_cast<double>(kept);
  const double risk =
      (100 - kConfidencePercent) / 100.0 / static_cast<double>(std::max<size_t>(company.comparisons, 1));
  const double sampling = student_bound(risk, kept - 1) * error;

  const double jitter = std::hypot(jitter_of(base) / base_ms, jitter_of(changed) / changed_ms);
  const double shared =
      std::min({std::abs(company.shared_shift), kSharedDriftPerJitter * jitter, kMostSharedDrift});
  const double drift =
      std::hypot(kLeastDrift, std::max(kDriftPerJitter * jitter, shared), std::sqrt(scatter.wander));
  const double margin =
      std::hypot(sampling, drift, std::log1p(kResolutionMs / std::min(base_ms, changed_ms)));

  const double ratio = changed_ms / base_ms;
  // Past this nothing is known anyway, and the bounds stay finite.
  const double factor = std::exp(std::min(margin, 20.0));
  estimate.percent = 100 * (ratio - 1);
  estimate.low_percent = 100 * (ratio / factor - 1);
  estimate.high_percent = 100 * (ratio * factor - 1);
  return estimate;
}

}  // namespace sightline::diff
