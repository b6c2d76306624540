// What the capture controls say about a target.
#pragma once

#include <optional>
#include <string>

namespace sightline::monitor {

class Target;

struct CaptureState {
  std::string button = "Capture";
  bool button_enabled = false;
  std::string status;
  bool failed = false;
  bool in_progress = false;
  // From 0 to 1, where both the start and the length are known.
  std::optional<double> fraction;
  std::string key_hint;
};

CaptureState capture_state_of(const Target& target);

}  // namespace sightline::monitor
