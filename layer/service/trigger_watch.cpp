#include "layer/service/trigger_watch.h"

#include <algorithm>
#include <cmath>

#include "base/hitch_rule.h"
#include "base/text.h"
#include "ipc/metric_values.h"

namespace sightline::layer {

void TriggerWatch::set_triggers(const std::vector<Trigger>& triggers) {
  std::vector<Armed> old = std::exchange(armed_, {});
  for (const Trigger& trigger : triggers) {
    const auto kept =
        std::find_if(old.begin(), old.end(), [&](const Armed& armed) { return armed.trigger == trigger; });
    if (kept != old.end()) {
      armed_.push_back(std::move(*kept));
      old.erase(kept);
    } else if (auto condition = Condition::parse(trigger.expression)) {
      armed_.push_back({++last_id_, trigger, std::move(*condition)});
    }
  }
  if (armed_.empty()) series_.clear();
}

void TriggerWatch::test(const wire::FrameMetrics& frame, std::optional<bool> is_hitch,
                        std::vector<Firing>& firings) {
  const MetricValues values = values_of(frame);
  for (Armed& armed : armed_) {
    if (armed.condition.asks_for_hitch() != is_hitch.has_value() || frame.end_ns < armed.ready_ns ||
        !armed.condition.holds(values, is_hitch.value_or(false))) {
      continue;
    }
    armed.ready_ns = INT64_MAX;
    const std::string reason =
        concat("Frame ", frame.number, " (", format_duration(std::llround(frame.frame_ms * 1e6)),
               ") met the trigger \"", armed.trigger.expression, "\".");
    firings.push_back(
        {armed.id, armed.trigger.action, {FlightCause::kTrigger, reason, frame.number, frame.end_ns}});
  }
}

void TriggerWatch::judge_waiting(Series& series, size_t to_leave, std::vector<Firing>& firings) {
  std::array<double, kHitchWindow> times{};
  const size_t size = series.frames.size();
  for (size_t i = 0; i < size; ++i) times[i] = series.frames[i].frame_ms * 1e6;
  for (; series.waiting > to_leave; --series.waiting) {
    const size_t centre = size - series.waiting;
    test(series.frames[centre], median_if_hitch(std::span(times).first(size), centre).has_value(), firings);
  }
}

std::vector<TriggerWatch::Firing> TriggerWatch::add_frames(const std::vector<wire::FrameMetrics>& frames) {
  constexpr size_t kMostSeries = 64;
  std::vector<Firing> firings;
  if (armed_.empty()) return firings;
  for (const wire::FrameMetrics& frame : frames) {
    // Or a frame capture would set off the next.
    if (frame.disturbed) continue;
    test(frame, std::nullopt, firings);
    if (series_.size() > kMostSeries) series_.erase(series_.begin());
    Series& series = series_[{frame.device, frame.window}];
    if (series.frames.size() == kHitchWindow) series.frames.pop_front();
    series.frames.push_back(frame);
    ++series.waiting;
    if (series.frames.size() == kHitchWindow) judge_waiting(series, kHitchWindow / 2, firings);
  }
  return firings;
}

std::vector<TriggerWatch::Firing> TriggerWatch::finish() {
  std::vector<Firing> firings;
  for (auto& [key, series] : series_) judge_waiting(series, 0, firings);
  series_.clear();
  return firings;
}

bool TriggerWatch::conclude(uint64_t id, bool saved, int64_t now_ns) {
  const auto armed =
      std::find_if(armed_.begin(), armed_.end(), [&](const Armed& candidate) { return candidate.id == id; });
  if (armed == armed_.end()) return false;
  // A capture that failed counts too, or a full disk would be tried without end.
  ++armed->files;
  const Trigger& trigger = armed->trigger;
  const bool has_more = trigger.limit == 0 ? !trigger.quits : armed->files < trigger.limit;
  if (has_more) armed->ready_ns = now_ns + std::llround(trigger.cooldown_seconds * 1e9);
  return trigger.quits && saved && !has_more;
}

}  // namespace sightline::layer
