#include "ipc/live/live_metrics.h"

#include <algorithm>
#include <tuple>

#include "analysis/frame_statistics.h"
#include "ipc/metric_values.h"
#include "ipc/protocol.pb.h"

namespace sightline {
namespace {

// A pass and its frame can arrive in different updates, which matters little once there are this many.
constexpr size_t kFewestFramesForPasses = 20;
constexpr int64_t kPassHistory = 10 * os::kSecond;
constexpr size_t kMostUpdates = 200;
constexpr size_t kMostPassesPerUpdate = 256;
constexpr size_t kLongestPassName = 256;
// VK_MAX_MEMORY_HEAPS
constexpr size_t kMostHeaps = 16;
constexpr int64_t kShortestStall = 2 * os::kSecond;

bool is_sampled_now_and_then(Metric metric) {
  return (metric >= Metric::kGpuMemory && metric <= Metric::kProcessMemory) || metric >= Metric::kRefreshRate;
}

double to_mebibytes(uint64_t bytes) {
  return static_cast<double>(bytes) / (1 << 20);
}

}  // namespace

FrameSamples::const_iterator first_ending_after(const FrameSamples& frames, int64_t time) {
  return std::partition_point(frames.begin(), frames.end(),
                              [time](const FrameSample& frame) { return frame.end_ns() <= time; });
}

FrameStatistics statistics_since(const FrameSamples& frames, int64_t time) {
  const auto first = first_ending_after(frames, time);
  std::vector<Frame> whole;
  whole.reserve(static_cast<size_t>(frames.end() - first));
  for (auto frame = first; frame != frames.end(); ++frame) {
    whole.push_back({.number = frame->number(), .cpu = {frame->start_ns(), frame->end_ns()}});
  }
  return frame_statistics(whole);
}

void LiveMetrics::add(const pb::ipc::Metrics& metrics, int64_t now) {
  Update update{.arrival = now};
  add_heaps(metrics);
  add_frames(metrics, update);
  if (!update.frame_counts.empty()) {
    forget_old_frames();
    choose_main_series();
  }
  add_passes(metrics, std::move(update));
}

void LiveMetrics::add_heaps(const pb::ipc::Metrics& metrics) {
  std::map<uint32_t, std::vector<HeapSample>> by_device;
  for (const pb::ipc::HeapUse& use : metrics.heaps()) {
    std::vector<HeapSample>& list = by_device[use.device()];
    if (list.size() == kMostHeaps) continue;
    list.push_back({use.heap(), use.device_local(), to_mebibytes(use.size_bytes()),
                    to_mebibytes(use.allocated_bytes())});
    if (use.has_used_bytes()) list.back().used_mib = to_mebibytes(use.used_bytes());
    if (use.has_budget_bytes()) list.back().budget_mib = to_mebibytes(use.budget_bytes());
  }
  for (auto& [device, list] : by_device) {
    SharedHeaps& known = heaps_[device];
    if (!known || *known != list) known = std::make_shared<const std::vector<HeapSample>>(std::move(list));
  }
  // Devices are numbered as they are made.
  while (heaps_.size() > kMostSeries) heaps_.erase(heaps_.begin());
}

void LiveMetrics::add_frames(const pb::ipc::Metrics& metrics, Update& update) {
  for (const pb::ipc::FrameMetrics& frame : metrics.frames()) {
    FrameSample sample(frame.number(), frame.end_ns(), values_of(frame), heaps(frame.device()),
                       verdict_named(frame.verdict()));
    // A window's first frame is the program's start-up, which statistics leave out.
    if (frame.number() == 1 || frame.end_ns() < 0 || !sample.value(Metric::kFrameTime)) continue;
    const SeriesKey key{frame.device(), frame.window()};
    if (series_.size() == kMostSeries && !series_.contains(key)) {
      const auto oldest = std::min_element(series_.begin(), series_.end(), [](const auto& a, const auto& b) {
        return a.second.last_arrival < b.second.last_arrival;
      });
      update.frame_counts.erase(oldest->first);
      series_.erase(oldest);
    }
    Series& series = series_[key];
    if (!series.frames.empty() && frame.end_ns() < series.frames.back().end_ns()) continue;
    series.frames.push_back(std::move(sample));
    series.last_arrival = update.arrival;
    ++update.frame_counts[key];
    newest_end_ = std::max(newest_end_, frame.end_ns());
  }
}

void LiveMetrics::forget_old_frames() {
  size_t total = 0;
  for (auto& [key, series] : series_) {
    series.frames.erase(series.frames.begin(), first_ending_after(series.frames, newest_end_ - kHistory));
    total += series.frames.size();
  }
  // From the longest, so that a flood of submits does not cost a window its history.
  for (; total > kMostFrames; --total) {
    std::max_element(series_.begin(), series_.end(), [](const auto& a, const auto& b) {
      return a.second.frames.size() < b.second.frames.size();
    })->second.frames.pop_front();
  }
  std::erase_if(series_, [](const auto& entry) { return entry.second.frames.empty(); });
}

void LiveMetrics::choose_main_series() {
  const auto rank = [this](const auto& entry) {
    const FrameSamples& samples = entry.second.frames;
    const auto recent = samples.end() - first_ending_after(samples, newest_end_ - kShortestStall);
    // The head start keeps the chart from flipping between two windows that run at the same rate.
    return std::tuple(recent > 0, entry.first.window != 0, entry.first == main_ ? recent * 2 : recent);
  };
  const auto best = std::max_element(series_.begin(), series_.end(),
                                     [&](const auto& a, const auto& b) { return rank(a) < rank(b); });
  if (best != series_.end()) main_ = best->first;
}

void LiveMetrics::add_passes(const pb::ipc::Metrics& metrics, Update update) {
  for (const pb::ipc::PassTotal& pass : metrics.passes()) {
    const bool is_time = pass.gpu_ms() >= 0 && pass.gpu_ms() < 1e10;
    if (pass.count() == 0 || !is_time || update.passes.size() == kMostPassesPerUpdate) continue;
    update.passes.push_back(
        {pass.name().substr(0, kLongestPassName), pass.device(), pass.count(), pass.gpu_ms()});
  }
  if (update.frame_counts.empty() && update.passes.empty()) return;
  updates_.push_back(std::move(update));
  while (updates_.size() > kMostUpdates ||
         updates_.back().arrival - updates_.front().arrival > kPassHistory) {
    updates_.pop_front();
  }
}

std::vector<SeriesKey> LiveMetrics::series() const {
  std::vector<SeriesKey> keys;
  keys.reserve(series_.size());
  for (const auto& entry : series_) keys.push_back(entry.first);
  return keys;
}

const FrameSamples& LiveMetrics::frames(SeriesKey series) const {
  static const FrameSamples none;
  const auto found = series_.find(series);
  return found == series_.end() ? none : found->second.frames;
}

SharedHeaps LiveMetrics::heaps(uint32_t device) const {
  const auto found = heaps_.find(device);
  return found == heaps_.end() ? nullptr : found->second;
}

bool LiveMetrics::is_stalled(SeriesKey series, int64_t now) const {
  const auto found = series_.find(series);
  if (found == series_.end()) return false;
  const FrameSample& last = found->second.frames.back();
  return now - found->second.last_arrival > std::max(kShortestStall, 3 * (last.end_ns() - last.start_ns()));
}

std::optional<double> LiveMetrics::latest(SeriesKey series, Channel channel, int64_t now) const {
  const FrameSamples& all = frames(series);
  if (all.empty() || is_stalled(series, now)) return std::nullopt;
  if (is_sampled_now_and_then(channel.metric)) return all.back().value(channel);
  // Rates are averaged as times, or slow frames would count too little.
  const bool is_rate = channel.metric == Metric::kFps || channel.metric == Metric::kGpuFps;
  double sum = 0;
  double count = 0;
  for (auto frame = first_ending_after(all, all.back().end_ns() - os::kSecond); frame != all.end(); ++frame) {
    std::optional<double> value =
        frame->value(channel.metric == Metric::kFps ? Metric::kFrameTime : channel.metric);
    if (channel.metric == Metric::kGpuFps && value > 0) value = 1000 / *value;
    sum += value.value_or(0);
    count += value ? 1 : 0;
  }
  if (count == 0 || (is_rate && sum == 0)) return std::nullopt;
  return is_rate ? 1000 * count / sum : sum / count;
}

Verdict LiveMetrics::verdict(SeriesKey series, int64_t now) const {
  const FrameSamples& all = frames(series);
  if (all.empty() || is_stalled(series, now)) return Verdict::kUnknown;
  VerdictTally tally;
  for (auto frame = first_ending_after(all, all.back().end_ns() - os::kSecond); frame != all.end(); ++frame)
    tally.add(frame->verdict(), frame->end_ns() - frame->start_ns());
  return tally.overall();
}

std::vector<PassCost> LiveMetrics::passes(SeriesKey series, int64_t now) const {
  if (updates_.empty() || is_stalled(series, now) || now - updates_.back().arrival > kPassHistory) return {};
  struct Sum {
    double runs = 0;
    double gpu_ms = 0;
  };
  std::map<std::string_view, Sum> sums;
  size_t frame_count = 0;
  for (auto update = updates_.rbegin(); update != updates_.rend(); ++update) {
    const bool old = updates_.back().arrival - update->arrival > os::kSecond;
    if (old && frame_count >= kFewestFramesForPasses) break;
    if (const auto own = update->frame_counts.find(series); own != update->frame_counts.end())
      frame_count += own->second;
    for (const PassTotal& pass : update->passes) {
      if (has_frames() && pass.device != series.device) continue;
      sums[pass.name].runs += pass.count;
      sums[pass.name].gpu_ms += pass.gpu_ms;
    }
  }
  std::vector<std::pair<std::string_view, Sum>> sorted(sums.begin(), sums.end());
  std::stable_sort(sorted.begin(), sorted.end(),
                   [](const auto& a, const auto& b) { return a.second.gpu_ms > b.second.gpu_ms; });
  std::vector<PassCost> costs;
  for (const auto& [name, sum] : sorted) {
    PassCost& cost = costs.emplace_back(PassCost{std::string(name), sum.gpu_ms / sum.runs});
    if (frame_count == 0) continue;
    cost.ms_per_frame = sum.gpu_ms / static_cast<double>(frame_count);
    cost.runs_per_frame = sum.runs / static_cast<double>(frame_count);
  }
  return costs;
}

}  // namespace sightline
