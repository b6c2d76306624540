#include "layer/hud/history.h"

#include <algorithm>
#include <cmath>

#include "ipc/metric_values.h"

namespace sightline::layer::hud {
namespace {

constexpr double kColumnMs = 50;
constexpr double kRecentMs = 500;
constexpr uint32_t kFewestFramesForPasses = 4;
constexpr size_t kMostPassNames = 512;

// A pass is reported when it finishes, and its frame later, so a period can hold one frame's runs too many or
// too few. That would show as a false cost.
double runs_per_frame(double runs, double frames) {
  const double whole = std::round(runs / frames);
  return whole >= 1 && std::abs(runs - whole * frames) <= whole ? whole : runs / frames;
}

}  // namespace

void Spread::add(const Spread& other) {
  if (other.count == 0) return;
  least = count == 0 ? other.least : std::min(least, other.least);
  most = count == 0 ? other.most : std::max(most, other.most);
  sum += other.sum;
  count += other.count;
}

void History::add_frame(const wire::FrameMetrics& frame) {
  if (columns_.empty() || columns_.back()[Metric::kFrameTime].sum >= kColumnMs) columns_.emplace_back();
  if (columns_.size() > kMostColumns) columns_.pop_front();
  const MetricValues values = values_of(frame);
  for (size_t i = 0; i < kMetricCount; ++i) {
    const std::optional<double>& value = values[static_cast<Metric>(i)];
    // A mean of rates would hide the slow frames, so this one's sum is of times.
    const bool sums_times = static_cast<Metric>(i) == Metric::kGpuFps;
    if (value) columns_.back().spreads[i].add({*value, *value, sums_times ? 1000 / *value : *value, 1});
  }
  columns_.back().verdicts.add(verdict_named(frame.verdict), std::llround(frame.frame_ms * 1e6));
  frame_times_.add({0, 0, frame.frame_ms, 1});
}

void History::add_pass(const wire::PassTotal& pass) {
  if (pass.count == 0 || (pass_totals_.size() == kMostPassNames && !pass_totals_.contains(pass.name))) return;
  wire::PassTotal& total = pass_totals_[pass.name];
  total.count += pass.count;
  total.gpu_ms += pass.gpu_ms;
}

void History::rank_passes() {
  if (frame_times_.sum < kRecentMs || frame_times_.count < kFewestFramesForPasses) return;
  passes_.clear();
  for (const auto& [name, total] : pass_totals_) {
    passes_.push_back({name, total.gpu_ms / total.count * runs_per_frame(total.count, frame_times_.count)});
  }
  std::sort(passes_.begin(), passes_.end(),
            [](const PassCost& a, const PassCost& b) { return a.ms_per_frame > b.ms_per_frame; });
  pass_totals_.clear();
  frame_times_ = {};
}

Verdict History::verdict() const {
  VerdictTally tally;
  double ms = 0;
  for (auto column = columns_.rbegin(); column != columns_.rend() && ms < 2 * kRecentMs; ++column) {
    ms += (*column)[Metric::kFrameTime].sum;
    tally.add(column->verdicts);
  }
  return tally.overall();
}

std::optional<double> History::recent(Metric metric) const {
  Spread times;
  Spread values;
  for (auto column = columns_.rbegin(); column != columns_.rend() && times.sum < kRecentMs; ++column) {
    times.add((*column)[Metric::kFrameTime]);
    values.add((*column)[metric]);
  }
  if (values.count == 0) return std::nullopt;
  if (metric == Metric::kGpuFps) return 1000 * values.count / values.sum;
  // The mean of each frame's rate would hide the slow ones.
  return metric == Metric::kFps ? 1000 * times.count / times.sum : values.sum / values.count;
}

}  // namespace sightline::layer::hud
