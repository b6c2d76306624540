#include "layer/service/status_line.h"

#include <cmath>

#include "base/os/clock.h"
#include "base/os/file.h"
#include "base/os/process.h"
#include "base/text.h"
#include "layer/settings.h"

namespace sightline::layer {
namespace {

constexpr int64_t kSavedShownFor = 8 * os::kSecond;
constexpr int64_t kErrorShownFor = 20 * os::kSecond;

std::string key_hint(const Options& options, bool keys_work) {
  if (options.tracing == Tracing::kOff) return "Tracing is off";
  if (!keys_work) return concat("No keys; use sightline capture ", os::process_id());
  const KeyAction launched = options.mode == Mode::kFrame   ? KeyAction::kFrame
                             : options.mode == Mode::kTrace ? KeyAction::kTrace
                                                            : KeyAction::kStream;
  std::string hint;
  if (const auto& chord = options.keys[launched]) hint = concat(to_text(*chord), " ", name_of(options.mode));
  if (const auto& chord = options.keys[KeyAction::kFlight]; chord && keeps_flight_recorder(options)) {
    hint += concat(hint.empty() ? "" : ", ", to_text(*chord), " last ", options.flight_seconds, " s");
  }
  return hint;
}

std::string progress_of(const wire::CaptureStatus& status, const Options& options, bool keys_work,
                        double seconds) {
  if (status.state == wire::STATE_ARMED) return "Waiting for the frame to capture";
  if (status.state == wire::STATE_FINISHING) return "Saving the capture";
  if (status.kind == wire::KIND_FRAME) return "Capturing a frame";
  const std::string what = status.kind == wire::KIND_STREAM ? "Recording a stream" : "Recording a trace";
  if (status.duration_seconds != 0)
    return concat(what, ", ",
                  std::max<int64_t>(1, std::llround(std::ceil(status.duration_seconds - seconds))),
                  " s left");
  const auto& stop = options.keys[KeyAction::kStream];
  return concat(
      what, ", ", static_cast<int64_t>(seconds), " s",
      status.kind == wire::KIND_STREAM && keys_work && stop ? concat("; ", to_text(*stop), " stops") : "");
}

}  // namespace

void StatusLine::add_change(const wire::CaptureStatus& status, int64_t now_ns) {
  if (status.state != wire::STATE_SAVED && status.state != wire::STATE_FAILED) {
    if (!running_ || running_->state != status.state) running_since_ns_ = now_ns;
    running_ = status;
    return;
  }
  if (running_ && running_->number == status.number) running_.reset();
  const bool is_reduced = status.reduced;
  outcome_ = status.state == wire::STATE_SAVED
                 ? HudStatus{HudStatus::Tone::kSaved, concat(is_reduced ? "Saved reduced frame " : "Saved ",
                                                             os::file_name(status.path))}
                 : HudStatus{HudStatus::Tone::kError, status.error};
  outcome_until_ns_ = now_ns + (status.state == wire::STATE_SAVED ? kSavedShownFor : kErrorShownFor);
}

HudStatus StatusLine::current(const Options& options, bool keys_work, int64_t now_ns) const {
  if (running_) {
    return {HudStatus::Tone::kRecording, progress_of(*running_, options, keys_work,
                                                     static_cast<double>(now_ns - running_since_ns_) / 1e9)};
  }
  return now_ns < outcome_until_ns_ ? outcome_
                                    : HudStatus{HudStatus::Tone::kHint, key_hint(options, keys_work)};
}

}  // namespace sightline::layer
