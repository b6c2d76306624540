#include "monitor/live/live_metrics.h"

#include <algorithm>
#include <cmath>

#include "ipc/protocol.pb.h"

namespace sightline::monitor {
namespace {

// Where submits delimit frames there can be a million in the history's time.
constexpr size_t kMostFrames = 200'000;
// A pass and its frame can arrive in different updates, which matters little once there are this many.
constexpr size_t kFewestFramesForPasses = 20;
constexpr int64_t kShortestStall = 2 * os::kSecond;

class Mean {
 public:
  void add(std::optional<double> value) {
    if (!value) return;
    sum_ += *value;
    ++count_;
  }
  std::optional<double> value() const { return count_ > 0 ? std::optional(sum_ / count_) : std::nullopt; }

 private:
  double sum_ = 0;
  int count_ = 0;
};

bool is_time(double milliseconds) {
  return std::isfinite(milliseconds) && milliseconds >= 0 && milliseconds < 1e10;
}

FrameSample sample_of(const pb::ipc::FrameMetrics& frame) {
  FrameSample sample{.number = frame.number(), .end_ns = frame.end_ns(), .frame_ms = frame.frame_ms()};
  if (frame.has_cpu_busy_ms() && is_time(frame.cpu_busy_ms())) sample.cpu_busy_ms = frame.cpu_busy_ms();
  if (frame.has_gpu_busy_ms() && is_time(frame.gpu_busy_ms())) sample.gpu_busy_ms = frame.gpu_busy_ms();
  if (frame.has_draws()) sample.draws = frame.draws();
  if (frame.has_dispatches()) sample.dispatches = frame.dispatches();
  return sample;
}

std::deque<FrameSample>::const_iterator first_after(const std::deque<FrameSample>& frames, int64_t time) {
  return std::partition_point(frames.begin(), frames.end(),
                              [time](const FrameSample& frame) { return frame.end_ns <= time; });
}

}  // namespace

void LiveMetrics::add(const pb::ipc::Metrics& metrics, int64_t now) {
  if (!metrics.frames().empty()) {
    add_frames(metrics);
    choose_main_series();
    last_frame_arrival_ = now;
  }
  add_passes(metrics, now);
}

void LiveMetrics::add_frames(const pb::ipc::Metrics& metrics) {
  for (const pb::ipc::FrameMetrics& frame : metrics.frames()) {
    // A window's first frame is the program's start-up, which statistics leave out.
    if (frame.number() == 1 || frame.end_ns() < 0 || !is_time(frame.frame_ms())) continue;
    auto& frames = series_[{frame.device(), frame.window()}];
    if (!frames.empty() && frame.end_ns() < frames.back().end_ns) continue;
    frames.push_back(sample_of(frame));
    newest_end_ = std::max(newest_end_, frame.end_ns());
  }
  for (auto& [key, frames] : series_) {
    frames.erase(frames.begin(), first_after(frames, newest_end_ - kHistory));
    while (frames.size() > kMostFrames) frames.pop_front();
  }
  std::erase_if(series_, [](const auto& entry) { return entry.second.empty(); });
}

void LiveMetrics::choose_main_series() {
  const auto rank = [this](const SeriesKey& key, const std::deque<FrameSample>& frames) {
    const auto recent = frames.end() - first_after(frames, newest_end_ - kShortestStall);
    // The head start keeps the chart from flipping between two windows that run at the same rate.
    return std::tuple(recent > 0, key.second != 0, key == main_ ? recent * 2 : recent);
  };
  const auto best = std::max_element(series_.begin(), series_.end(), [&](const auto& a, const auto& b) {
    return rank(a.first, a.second) < rank(b.first, b.second);
  });
  const auto chosen = best == series_.end() ? std::nullopt : std::optional(best->first);
  if (chosen != main_) updates_.clear();
  main_ = chosen;
}

void LiveMetrics::add_passes(const pb::ipc::Metrics& metrics, int64_t now) {
  Update update{.arrival = now};
  for (const pb::ipc::FrameMetrics& frame : metrics.frames()) {
    if (SeriesKey(frame.device(), frame.window()) == main_) ++update.main_frames;
  }
  for (const pb::ipc::PassTotal& pass : metrics.passes()) {
    if (pass.count() == 0 || !is_time(pass.gpu_ms())) continue;
    update.passes.push_back({pass.name(), pass.count(), pass.gpu_ms()});
  }
  if (update.main_frames == 0 && update.passes.empty()) return;
  updates_.push_back(std::move(update));
  while (now - updates_.front().arrival > kHistory) updates_.pop_front();
}

const std::deque<FrameSample>& LiveMetrics::frames() const {
  static const std::deque<FrameSample> none;
  return main_ ? series_.at(*main_) : none;
}

bool LiveMetrics::is_stalled(int64_t now) const {
  if (frames().empty()) return false;
  const auto usual_gap = static_cast<int64_t>(frames().back().frame_ms * os::kMillisecond);
  return now - last_frame_arrival_ > std::max(kShortestStall, 3 * usual_gap);
}

CurrentMetrics LiveMetrics::current(int64_t now) const {
  const auto& all = frames();
  if (all.empty() || is_stalled(now)) return {};
  Mean frame_ms;
  Mean cpu_busy_ms;
  Mean gpu_busy_ms;
  Mean draws;
  Mean dispatches;
  for (auto frame = first_after(all, all.back().end_ns - os::kSecond); frame != all.end(); ++frame) {
    frame_ms.add(frame->frame_ms);
    cpu_busy_ms.add(frame->cpu_busy_ms);
    gpu_busy_ms.add(frame->gpu_busy_ms);
    draws.add(frame->draws);
    dispatches.add(frame->dispatches);
  }
  const double mean_ms = frame_ms.value().value_or(0);
  return {.fps = mean_ms > 0 ? std::optional(1000 / mean_ms) : std::nullopt,
          .frame_ms = frame_ms.value(),
          .cpu_busy_ms = cpu_busy_ms.value(),
          .gpu_busy_ms = gpu_busy_ms.value(),
          .draws = draws.value(),
          .dispatches = dispatches.value()};
}

std::vector<PassCost> LiveMetrics::passes(int64_t now) const {
  if (is_stalled(now)) return {};
  struct Sum {
    double runs = 0;
    double gpu_ms = 0;
  };
  std::map<std::string_view, Sum> sums;
  size_t frame_count = 0;
  for (auto update = updates_.rbegin(); update != updates_.rend(); ++update) {
    const bool old = updates_.back().arrival - update->arrival > os::kSecond;
    if (old && frame_count >= kFewestFramesForPasses) break;
    frame_count += update->main_frames;
    for (const PassTotal& pass : update->passes) {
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

}  // namespace sightline::monitor
