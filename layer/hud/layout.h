// Turns figures into a picture. It knows nothing of Vulkan or threads.
#pragma once

#include <span>

#include "base/options.h"
#include "layer/hud/history.h"
#include "layer/hud/picture.h"

namespace sightline::layer {

struct HudStatus {
  enum class Tone : uint8_t { kHint, kRecording, kSaved, kError };

  Tone tone = Tone::kHint;
  std::string text;

  bool operator==(const HudStatus&) const = default;
};

namespace hud {

struct WindowFacts {
  // As in FrameMetrics.
  uint32_t device;
  uint32_t window;
  std::string device_name;
  std::string api;
  Size size;
};

struct Choices {
  HudMode mode;
  std::vector<Metric> metrics;
  HudStatus status;
};

// Where the picture goes in a window of some size, and the most that it can cover there.
struct Place {
  explicit Place(Size window);

  const Font& font;
  // From the left and the top.
  int margin;
  Size most;
};

// A mode that would be in the way gives way to a smaller one, and in the end to an empty picture.
Picture lay_out(const WindowFacts& window, const History& history, const Choices& choices);

}  // namespace hud
}  // namespace sightline::layer
