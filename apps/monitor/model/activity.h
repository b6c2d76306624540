// The launches and targets as one list, and what can be done to each. An entry points into the hub, and holds
// until its next poll.
#pragma once

#include <cstdint>
#include <string>

namespace sightline::monitor {

class ProgramRun;
class Target;

struct Activity {
  // Null for a program that was started elsewhere.
  ProgramRun* run = nullptr;
  // Null for a launch whose own process does not use Vulkan, or no longer does.
  Target* target = nullptr;
  // A descendant of the launch that is listed above it.
  bool is_child = false;

  bool is_launch() const { return run != nullptr && !is_child; }
  const std::string& id() const;
  std::string name() const;
  uint32_t pid() const;
  std::string state(int64_t now) const;
  bool has_failed() const;

  bool can_stop() const;
  bool stop_would_kill(int64_t now) const;
  // A launch is stopped with all its descendants, and any other process alone.
  void stop(int64_t now) const;
};

}  // namespace sightline::monitor
