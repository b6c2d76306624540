// A private X display with a window manager, and a user at its keyboard. Set-up failures throw.
#pragma once

#include <string>
#include <vector>

#include "support/virtual_display.h"

namespace sightline::test {

using WindowId = std::string;

class Desktop {
 public:
  Desktop();
  Desktop(const Desktop&) = delete;
  Desktop& operator=(const Desktop&) = delete;
  // Also ends the programs that were started on it and have left their parents.
  ~Desktop();

  const ScratchDirectory& scratch() const { return scratch_; }
  const Environment& environment() const { return environment_; }

  // Returns its output, without the last line break.
  std::string xdotool(std::vector<std::string> arguments) const;
  void press(const std::string& keys) const;
  void type(const std::string& text) const;

  std::vector<WindowId> windows() const;
  std::string title_of(const WindowId& window) const;
  // Waits for a window whose title holds the text.
  WindowId window_titled(const std::string& text) const;
  void focus(const WindowId& window) const;

 private:
  ScratchDirectory scratch_;
  VirtualDisplay display_{1600, 1000, VirtualDisplay::KeyRepeat::kOn};
  Environment environment_;
  Child window_manager_;
};

// What the test started, directly or not: the processes with its scratch directory in their environment.
std::vector<int> descendants(const ScratchDirectory& scratch);
void end_descendants(const ScratchDirectory& scratch);

}  // namespace sightline::test
