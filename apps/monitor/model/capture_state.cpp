#include "monitor/model/capture_state.h"

#include <algorithm>

#include "base/text.h"
#include "monitor/model/target.h"

namespace sightline::monitor {
namespace {

struct KindWords {
  const char* noun;
  const char* button;
  KeyAction action;
  const char* purpose;
};

KindWords words_for(pb::ipc::CaptureKind kind) {
  switch (kind) {
    case pb::ipc::KIND_FRAME:
      return {"frame", "Capture Frame", KeyAction::kFrame, "captures a frame"};
    case pb::ipc::KIND_STREAM:
      return {"stream", "Start Stream", KeyAction::kStream, "starts or stops a stream"};
    default:
      return {"trace", "Capture Trace", KeyAction::kTrace, "captures a trace"};
  }
}

std::string key_hint(const TargetClient& client) {
  const pb::ipc::TargetStatus& status = client.target_status();
  if (status.tracing_off()) return "Turn tracing on under Options, then relaunch.";
  const auto keys = parse_key_bindings(status.keys());
  if (!status.hotkeys_work() || !keys) return status.hotkey_note();
  const KindWords words = words_for(client.hello().launch_kind());
  std::string uses;
  if (const auto& chord = (*keys)[words.action]) uses = concat(to_text(*chord), " ", words.purpose);
  if (const auto& chord = (*keys)[KeyAction::kFlight]; chord && status.flight_seconds() != 0) {
    uses +=
        concat(uses.empty() ? "" : ", ", to_text(*chord), " saves the last ", status.flight_seconds(), " s");
  }
  return uses.empty() ? uses : concat("In its window, ", uses, ".");
}

void describe_recording(const Target& target, CaptureState& state) {
  const pb::ipc::CaptureStatus& status = target.client().capture_status();
  state.status = concat("Recording a ", words_for(status.kind()).noun);
  if (!target.recording_since()) return;
  double seconds = static_cast<double>(target.clock() - *target.recording_since()) / os::kSecond;
  const double planned = status.duration_seconds();
  if (planned > 0) {
    seconds = std::min(seconds, planned);
    state.fraction = seconds / planned;
  }
  state.status += concat(": ", fixed_decimal(seconds, 1), " s");
  if (planned > 0) state.status += concat(" of ", shortest_decimal(planned), " s");
}

}  // namespace

CaptureState capture_state_of(const Target& target) {
  const TargetClient& client = target.client();
  const pb::ipc::CaptureStatus& status = target.latest_status();
  CaptureState state;
  state.in_progress = target.is_capturing();
  state.button = state.in_progress ? "Stop Capture" : words_for(client.hello().launch_kind()).button;
  if (!target.is_alive()) {
    state.status = "The program has stopped using Vulkan.";
    state.key_hint = "Live Metrics still shows its last seconds.";
    return state;
  }
  state.button_enabled = !client.target_status().tracing_off();
  state.key_hint = trimmed(concat(key_hint(client), " ", client.target_status().hud_note()));
  if (status.kind() == pb::ipc::KIND_FLIGHT && status.state() < pb::ipc::STATE_SAVED) {
    state.status = "Saving the flight recorder";
    return state;
  }
  switch (status.state()) {
    case pb::ipc::STATE_ARMED:
      state.status = "Waiting for the next frame";
      break;
    case pb::ipc::STATE_RECORDING:
      describe_recording(target, state);
      break;
    case pb::ipc::STATE_FINISHING:
      state.status = "Waiting for the GPU's last results";
      break;
    case pb::ipc::STATE_SAVED:
      state.status = concat("Saved ", os::file_name(status.path()));
      break;
    case pb::ipc::STATE_FAILED:
      state.status = status.error();
      state.failed = true;
      break;
    default:
      state.status = state.button_enabled ? "Ready to capture" : "Tracing is off";
  }
  if (!status.note().empty() && !state.failed) state.status += concat(". ", status.note());
  return state;
}

}  // namespace sightline::monitor
