#include "monitor/model/capture_state.h"

#include <algorithm>

#include "base/text.h"
#include "monitor/model/target.h"

namespace sightline::monitor {
namespace {

struct KindWords {
  const char* noun;
  const char* button;
  const char* key;
  const char* purpose;
};

KindWords words_for(pb::ipc::CaptureKind kind) {
  switch (kind) {
    case pb::ipc::KIND_FRAME:
      return {"frame", "&Capture Frame", "Ctrl+Shift+C", "capture a frame"};
    case pb::ipc::KIND_STREAM:
      return {"stream", "&Capture Stream", "Ctrl+Shift+S", "start or stop a stream"};
    default:
      return {"trace", "&Capture Trace", "Ctrl+Shift+T", "capture a trace"};
  }
}

std::string key_hint(const TargetClient& client) {
  const pb::ipc::TargetStatus& status = client.target_status();
  if (status.hotkeys_work()) {
    const KindWords words = words_for(client.hello().launch_kind());
    return concat("Press ", words.key, " in the program's window to ", words.purpose, ".");
  }
  return status.hotkey_note();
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
  const pb::ipc::CaptureStatus& status = client.capture_status();
  CaptureState state;
  state.in_progress = target.is_capturing();
  state.button = state.in_progress ? "Stop &Capture" : words_for(client.hello().launch_kind()).button;
  if (!target.is_alive()) {
    state.status = "The program has stopped using Vulkan.";
    state.key_hint = "Below are its last seconds.";
    return state;
  }
  state.button_enabled = true;
  state.key_hint = key_hint(client);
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
      state.status = "Ready to capture";
  }
  return state;
}

}  // namespace sightline::monitor
