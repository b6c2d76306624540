// What the HUD shows, once for the process. The service thread feeds it; each device's Overlay draws it.
#pragma once

#include <string>
#include <vector>

#include "base/options.h"
#include "ipc/protocol.wire.h"

namespace sightline::layer {

struct HudStatus {
  enum class Tone : uint8_t { kHint, kRecording, kSaved, kError };

  Tone tone = Tone::kHint;
  std::string text;

  bool operator==(const HudStatus&) const = default;
};

class Hud {
 public:
  explicit Hud(const Options& options) : mode_(options.effective_hud()) {}

  // These are for the service thread.
  HudMode mode() const { return mode_; }
  // No change to or from kOff.
  void set_mode(HudMode mode) { mode_ = mode; }
  void set_metrics(const std::vector<Metric>& /*metrics*/) {}
  void set_status(const HudStatus& /*status*/) {}
  // About 20 times a second, also while hidden, and also when there is nothing new.
  void update(const wire::Metrics& /*metrics*/) {}
  // Why it cannot be drawn or vsync cannot be forced, or empty.
  std::string problem() const { return {}; }

 private:
  HudMode mode_;
};

}  // namespace sightline::layer
