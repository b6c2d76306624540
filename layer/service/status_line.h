#pragma once

#include "layer/hud/hud.h"

namespace sightline::layer {

// Decides what the HUD's last line says: a running capture, else the latest outcome for a while, else the
// keys.
class StatusLine {
 public:
  void add_change(const wire::CaptureStatus& status, int64_t now_ns);
  HudStatus current(const Options& options, bool keys_work, int64_t now_ns) const;

 private:
  std::optional<wire::CaptureStatus> running_;
  int64_t running_since_ns_ = 0;
  HudStatus outcome_;
  int64_t outcome_until_ns_ = 0;
};

}  // namespace sightline::layer
