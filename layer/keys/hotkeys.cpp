#include "layer/keys/hotkeys.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>

#include "base/os/clock.h"
#include "base/os/process.h"
#include "layer/failure.h"

namespace sightline::layer {

struct Hotkeys::Shared {
  std::shared_ptr<os::Wakeup> listener;
  std::optional<os::Wakeup> stop_signal;
  std::atomic<bool> stopping{false};
  std::atomic<bool> stopped{false};

  std::mutex mutex;
  KeyBindings bindings;
  std::map<uint64_t, uint32_t> windows;
  std::vector<KeyAction> presses;
  std::string problem = "The program has no X11 window, and keys work only in those.";

  void set_problem(std::string text) {
    const std::lock_guard lock(mutex);
    problem = std::move(text);
    listener->signal();
  }
};

Hotkeys::Hotkeys(bool enabled, const KeyBindings& bindings, std::shared_ptr<os::Wakeup> listener)
    : enabled_(enabled), shared_(std::make_shared<Shared>()) {
  shared_->listener = std::move(listener);
  shared_->bindings = bindings;
  if (!enabled) shared_->problem = "Keys are off, because the program is being recorded into one file.";
}

Hotkeys::~Hotkeys() {
  if (!thread_.joinable()) return;
  shared_->stopping = true;
  shared_->stop_signal->signal();
  const int64_t deadline = os::monotonic_ns() + os::kSecond;
  while (!shared_->stopped && os::monotonic_ns() < deadline) os::sleep_ns(os::kMillisecond / 10);
  if (shared_->stopped) {
    thread_.join();
  } else {
    thread_.detach();
  }
}

void Hotkeys::add_window(uint64_t surface, const std::string& display, uint32_t window) {
  const std::lock_guard lock(shared_->mutex);
  shared_->windows[surface] = window;
  if (!enabled_ || thread_.joinable()) return;
  shared_->stop_signal.emplace();
  auto thread = os::start_background_thread("sightline-keys", [shared = shared_, display] {
    guarded([&] { listen(*shared, display); });
    shared->stopped = true;
  });
  if (thread) {
    thread_ = std::move(*thread);
  } else {
    shared_->problem = thread.error().message;
  }
}

void Hotkeys::remove_window(uint64_t surface) {
  const std::lock_guard lock(shared_->mutex);
  shared_->windows.erase(surface);
}

void Hotkeys::listen(Shared& shared, const std::string& display) {
  const auto connected = X11Keyboard::connect(display);
  shared.set_problem(connected ? "" : connected.error().message);
  if (!connected) return;
  X11Keyboard& keyboard = **connected;
  while (!shared.stopping) {
    const std::optional<KeyChord> chord = keyboard.next_press();
    if (!keyboard.is_connected()) return shared.set_problem("The connection to the X server was lost.");
    if (!chord) {
      os::wait_for_input(std::array{keyboard.descriptor(), shared.stop_signal->descriptor()}, -1);
      continue;
    }
    std::unique_lock lock(shared.mutex);
    const std::optional<KeyAction> action = shared.bindings.action_of(*chord);
    if (!action) continue;
    std::vector<uint32_t> windows;
    for (const auto& [surface, window] : shared.windows) windows.push_back(window);
    lock.unlock();
    if (!keyboard.has_focus(windows)) continue;
    lock.lock();
    shared.presses.push_back(*action);
    shared.listener->signal();
  }
}

void Hotkeys::set_bindings(const KeyBindings& bindings) {
  const std::lock_guard lock(shared_->mutex);
  shared_->bindings = bindings;
}

std::vector<KeyAction> Hotkeys::take_presses() {
  const std::lock_guard lock(shared_->mutex);
  return std::exchange(shared_->presses, {});
}

std::string Hotkeys::problem() const {
  const std::lock_guard lock(shared_->mutex);
  return shared_->problem;
}

}  // namespace sightline::layer
