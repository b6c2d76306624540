#include "layer/service/frame_gate.h"

#include "layer/cpu/recorded_span.h"
#include "layer/recorder.h"
#include "layer/service/stream_start.h"

namespace sightline::layer {
namespace {

// Programs record a frame's command buffers this far ahead, and draw detail is decided when they do.
constexpr uint64_t kRecordingLead = 2;

// From now on, command buffers may be recorded for the capture.
void come_near(const FrameRange& range) {
  g_hot.draws_wanted = range.wants_draws;
  if (g_hot.capturing_frames) g_hot.disturbed = true;
}

}  // namespace

void FrameGate::arm(uint32_t capture, FrameRange range, meta::Start start) {
  const std::lock_guard lock(mutex_);
  capture_ = capture;
  g_recording_began_ns = g_recording_ended_ns = INT64_MAX;
  range_ = range;
  start_ = std::move(start);
  series_.reset();
  first_frame_.reset();
  const bool by_number = range.begin == FrameRange::Begin::kAfterSkippedFrames;
  if (by_number) first_frame_ = range.skipped + 1;
  if (!by_number || range.skipped <= kRecordingLead) come_near(range);
  phase_ = Phase::kArmed;
  counting_ = true;
  if (range.begin == FrameRange::Begin::kNow || (by_number && range.skipped == 0)) {
    open();
  } else {
    // So that the file says whose it is even if it never opens.
    record_start();
  }
}

meta::CpuClockSample FrameGate::record_start() {
  const meta::CpuClockSample now = stamp_start(start_);
  record_metadata(
      {.start = range_.continues_flight ? std::nullopt : std::optional(start_), .cpu_clock = {now}});
  return now;
}

uint64_t FrameGate::open() {
  const meta::CpuClockSample now = record_start();
  g_recording_began_ns = opened_ns_ = now.monotonic_ns;
  come_near(range_);
  g_hot.continues_flight = range_.continues_flight;
  g_hot.timing_calls = !g_hot.times_few_calls && !range_.continues_flight;
  g_hot.recording = capture_;
  phase_ = Phase::kOpen;
  counting_ = range_.count.has_value();
  return now.ticks;
}

void FrameGate::begin_timing_calls() {
  const std::lock_guard lock(mutex_);
  g_hot.timing_calls = !g_hot.times_few_calls && phase_ == Phase::kOpen;
}

void FrameGate::shut_locked() {
  if (phase_ == Phase::kOpen) g_recording_ended_ns = os::monotonic_ns();
  g_hot.recording = 0;
  g_hot.timing_calls = false;
  g_hot.draws_wanted = false;
  counting_ = false;
  phase_ = Phase::kShut;
}

void FrameGate::shut() {
  const std::lock_guard lock(mutex_);

  shut_locked();
}

void FrameGate::forget_device(uint32_t device) {
  const std::lock_guard lock(mutex_);
  if (!counting_ || !series_ || series_->first != device) return;
  if (phase_ == Phase::kOpen) return shut_locked();
  series_.reset();
  first_frame_.reset();
}

void FrameGate::note_window() {
  const std::lock_guard lock(mutex_);
  if (std::exchange(has_window_, true) || delimiter_ != Delimiter::kAuto) return;
  series_.reset();
  if (range_.begin == FrameRange::Begin::kNextFrame) first_frame_.reset();
}

FrameGate::Passage FrameGate::pass(Series series, uint64_t starting_frame) {
  const auto unchanged = [] {
    const uint32_t capture = g_hot.recording;
    return Passage{now_ticks(), capture, false};
  };
  if (!counting_) return unchanged();
  const std::lock_guard lock(mutex_);
  if (only_window_ != 0 && series.second != only_window_) return unchanged();
  const bool by_present =
      delimiter_ == Delimiter::kPresent || (delimiter_ == Delimiter::kAuto && has_window_);
  if (!counting_ || (series.second != 0) != by_present || series_.value_or(series) != series)
    return unchanged();
  if (!first_frame_) {
    series_ = series;
    first_frame_ = starting_frame + (range_.wants_draws ? kRecordingLead : 0);
  }
  if (phase_ == Phase::kArmed) {
    if (starting_frame + kRecordingLead >= *first_frame_) come_near(range_);
    if (starting_frame < *first_frame_) return unchanged();
    series_ = series;
    return {open(), capture_, false};
  }
  if (starting_frame < *first_frame_ + *range_.count) return unchanged();
  shut_locked();
  return {now_ticks(), capture_, true};
}

}  // namespace sightline::layer
