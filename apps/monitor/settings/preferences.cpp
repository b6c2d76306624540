#include "monitor/settings/preferences.h"

#include <utility>

#include "base/condition.h"
#include "launch/installation.h"
#include "ui/plain_text.h"

namespace sightline::monitor {

Options launch_options(const Preferences& preferences, Mode mode) {
  Options options = preferences.options;
  options.mode = mode;
  options.capture_directory = capture_directory_of(preferences);
  for (const KeyActionSpec& spec : key_action_specs()) {
    const std::optional<KeyAction> other = preferences.options.keys.conflict_of(spec.action);
    if (other && *other < spec.action) options.keys[spec.action].reset();
  }
  for (const TriggerEntry& entry : preferences.triggers) {
    if (entry.enabled && Condition::parse(entry.trigger.expression))
      options.triggers.push_back(entry.trigger);
  }

  // A launch's own duration and limits would cut its own kind of capture, whichever that is.
  options.trace_seconds = std::exchange(options.duration_seconds, std::nullopt);
  if (mode == Mode::kFrame) options.detail.reset();
  if (mode == Mode::kStream) {
    if (preferences.stream_frames != 0) options.frames = preferences.stream_frames;
    options.size_limit_mib = preferences.stream_size_mib;
  }
  const bool from_start = (mode == Mode::kTrace && preferences.trace_from_start) ||
                          (mode == Mode::kStream && preferences.stream_from_start);
  if (from_start && options.tracing == Tracing::kOn) options.skip_frames = 0;
  return options;
}

std::string capture_directory_of(const Preferences& preferences) {
  return preferences.capture_directory.isEmpty() ? default_capture_directory()
                                                 : ui::to_path(preferences.capture_directory);
}

}  // namespace sightline::monitor
