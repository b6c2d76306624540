#include "monitor/desktop.h"

#include <csignal>
#include <stdexcept>

#include "base/os/process.h"
#include "base/text.h"

namespace sightline::test {

Desktop::Desktop()
    : environment_(with(clean_environment(scratch_), {{"DISPLAY", display_.name()},
                                                      {"LP_NUM_THREADS", "1"},
                                                      {"DBUS_SESSION_BUS_ADDRESS", "disabled:"}})),
      window_manager_({{"openbox", "--sm-disable", "--startup", "echo ready"}, environment_}) {
  if (!window_manager_.wait_for_output("ready")) {
    throw std::runtime_error("Openbox did not start: " + window_manager_.err());
  }
}

Desktop::~Desktop() {
  end_descendants(scratch_);
}

std::string Desktop::xdotool(std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), "xdotool");
  Outcome outcome = run({arguments, environment_});
  // Status 1 only says that there is no such window.
  if (outcome.status > 1) throw std::runtime_error("xdotool failed: " + outcome.err);
  if (outcome.out.ends_with('\n')) outcome.out.pop_back();
  return outcome.out;
}

void Desktop::press(const std::string& keys) const {
  xdotool({"key", keys});
}

void Desktop::type(const std::string& text) const {
  xdotool({"type", "--delay", "2", "--", text});
}

std::vector<WindowId> Desktop::windows() const {
  // Only the windows that the manager has taken on are on a desktop.
  const std::string found = xdotool({"search", "--all", "--onlyvisible", "--desktop", "0", "--name", ""});
  std::vector<WindowId> windows;
  for (const std::string_view window : split(found, '\n')) {
    if (!window.empty()) windows.emplace_back(window);
  }
  return windows;
}

std::string Desktop::title_of(const WindowId& window) const {
  return xdotool({"getwindowname", window});
}

WindowId Desktop::window_titled(const std::string& text) const {
  WindowId match;
  const bool found = wait_until([&] {
    for (const WindowId& window : windows()) {
      if (title_of(window).find(text) != std::string::npos) match = window;
    }
    return !match.empty();
  });
  if (!found) throw std::runtime_error("No window's title holds \"" + text + "\".");
  return match;
}

void Desktop::focus(const WindowId& window) const {
  const bool focused = wait_until([&] {
    xdotool({"windowactivate", window});
    return xdotool({"getwindowfocus", "-f"}) == window;
  });
  if (!focused) throw std::runtime_error("A window did not take the focus.");
}

std::vector<int> descendants(const ScratchDirectory& scratch) {
  const std::string mark = "SIGHTLINE_RUNTIME_DIR=" + scratch.path() + "/";
  std::vector<int> pids;
  for (const std::string& name : os::list_directory("/proc")) {
    const auto pid = parse_number<int>(name);
    if (!pid || *pid == static_cast<int>(os::process_id())) continue;
    if (contents_of(concat("/proc/", name, "/environ")).find(mark) != std::string::npos) pids.push_back(*pid);
  }
  return pids;
}

void end_descendants(const ScratchDirectory& scratch) {
  for (const int pid : descendants(scratch)) kill(pid, SIGKILL);
}

}  // namespace sightline::test
