#include "monitor/monitor_session.h"

#include <iostream>
#include <stdexcept>

#include "base/text.h"

namespace sightline::test {
namespace {

template <class Condition>
void require(std::string_view what, Condition condition) {
  if (!wait_until(condition)) throw std::runtime_error(concat("Waited in vain for ", what, "."));
}

}  // namespace

void MonitorSession::TearDown() {
  if (HasFailure() && monitor) std::cerr << "The monitor said:\n" << monitor->err();
}

void MonitorSession::open_monitor() {
  monitor = std::make_unique<Child>(
      Command{{product_program("sightline-monitor")}, desktop.environment(), desktop.scratch().path()});
  require("the monitor's window", [&] {
    for (const WindowId& window : desktop.windows()) {
      if (desktop.xdotool({"getwindowpid", window}) != concat(monitor->pid())) continue;
      monitor_window = window;
      return true;
    }
    return false;
  });
}

void MonitorSession::use(char key) const {
  desktop.focus(monitor_window);
  desktop.press(std::string("alt+") + key);
}

void MonitorSession::fill(char field, const std::string& text) const {
  use(field);
  desktop.xdotool({"key", "ctrl+a", "BackSpace"});
  desktop.type(text);
}

void MonitorSession::wait_for_message(const std::string& text) const {
  if (!monitor->wait_for_output(text)) throw std::runtime_error("The monitor never said: " + text);
}

void MonitorSession::start_cube(char mode) {
  fill(kProgram, "vkcube");
  fill(kArguments, "--width 200 --height '160'");
  use(mode);
  // A button's key clicks it only after a moment, and those moments pass in order.
  use(kStart);

  require("vkcube's socket", [&] {
    for (const TargetAddress& address : find_targets(desktop.environment().at("SIGHTLINE_RUNTIME_DIR"))) {
      if (auto client = TargetClient::connect(address)) cube.emplace(std::move(*client));
    }
    return cube.has_value();
  });
  cube->subscribe();
  wait_for_frames(3);
  require("vkcube's window", [&] {
    for (const WindowId& window : desktop.windows()) {
      if (window != monitor_window) cube_window = window;
    }
    return !cube_window.empty();
  });
  desktop.window_titled("vkcube – Sightline Monitor");
}

void MonitorSession::press_in_cube(const std::string& keys) {
  require("the keys to work", [&] {
    listen_to_cube();
    return cube->target_status().hotkeys_work();
  });
  desktop.focus(cube_window);
  desktop.press(keys);
}

void MonitorSession::listen_to_cube() {
  for (const pb::ipc::Event& event : cube->poll()) {
    frames_seen_ += static_cast<uint64_t>(event.metrics().frames_size());
    if (event.has_capture()) statuses_.push_back(event.capture());
  }
}

void MonitorSession::wait_for_frames(uint64_t count) {
  listen_to_cube();
  const uint64_t wanted = frames_seen_ + count;
  require("more frames", [&] {
    listen_to_cube();
    return frames_seen_ >= wanted;
  });
}

pb::ipc::CaptureStatus MonitorSession::wait_for_capture(uint64_t number, pb::ipc::CaptureState state) {
  pb::ipc::CaptureStatus match;
  require(concat("capture ", number, " to reach ", pb::ipc::CaptureState_Name(state)), [&] {
    listen_to_cube();
    for (const pb::ipc::CaptureStatus& status : statuses_) {
      if (status.state() == pb::ipc::STATE_FAILED) throw std::runtime_error(status.error());
      if (status.number() == number && status.state() == state) match = status;
    }
    return match.number() == number;
  });
  return match;
}

std::vector<std::string> MonitorSession::capture_files() const {
  return files_ending(desktop.environment().at("HOME") + "/.local/share/sightline/captures", ".sltrace");
}

}  // namespace sightline::test
