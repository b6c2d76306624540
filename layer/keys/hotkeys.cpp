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
  std::vector<WaylandPress> wayland_presses;
  // Empty if keys work there, and absent until the program has had such a window.
  std::optional<std::string> x11_problem;
  std::optional<std::string> wayland_problem;

  void set_problem(std::optional<std::string>& problem, std::string_view text) {
    const std::lock_guard lock(mutex);
    if (problem == text) return;
    problem = text;
    listener->signal();
  }
};

Hotkeys::Hotkeys(bool enabled, const KeyBindings& bindings, std::shared_ptr<os::Wakeup> listener)
    : enabled_(enabled), shared_(std::make_shared<Shared>()) {
  shared_->listener = std::move(listener);
  shared_->bindings = bindings;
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
    shared_->x11_problem = thread.error().message;
  }
}

void Hotkeys::add_wayland_window(uint64_t surface, void* display) {
  if (!enabled_) return;
  const std::lock_guard lock(wayland_mutex_);
  display_by_surface_[surface] = display;
  if (!uses_wayland_.exchange(true))
    shared_->set_problem(shared_->wayland_problem,
                         "Keys under Wayland work once the program presents frames.");
}

void Hotkeys::remove_window(uint64_t surface) {
  const std::lock_guard wayland_lock(wayland_mutex_);
  display_by_surface_.erase(surface);
  const std::lock_guard lock(shared_->mutex);
  shared_->windows.erase(surface);
}

void Hotkeys::add_swapchain(uint64_t swapchain, uint64_t surface) {
  const std::lock_guard lock(wayland_mutex_);
  const auto known = display_by_surface_.find(surface);
  if (known == display_by_surface_.end()) return;
  void* const display = known->second;
  if (!displays_.contains(display)) {
    auto attached = WaylandKeyboards::attach(display);
    if (!attached) return shared_->set_problem(shared_->wayland_problem, attached.error().message);
    displays_[display].keyboards = std::move(*attached);
  }
  displays_[display].swapchains.insert(swapchain);
}

void Hotkeys::remove_swapchain(uint64_t swapchain) {
  const std::lock_guard lock(wayland_mutex_);
  for (auto& [handle, display] : displays_) {
    if (display.swapchains.erase(swapchain) != 0 && display.swapchains.empty()) display.keyboards->detach();
  }
  std::erase_if(displays_, [](const auto& entry) { return entry.second.swapchains.empty(); });
}

void Hotkeys::collect_wayland_keys(uint64_t swapchain) {
  // The registry, the seat and the keyboard each take a present or two to answer.
  constexpr int kPresentsForAnswers = 30;
  if (!uses_wayland_.load(std::memory_order_relaxed)) return;
  const std::unique_lock wayland_lock(wayland_mutex_, std::try_to_lock);
  if (!wayland_lock) return;
  for (auto& [handle, display] : displays_) {
    if (!display.swapchains.contains(swapchain)) continue;
    const std::vector<WaylandPress> presses = display.keyboards->take_presses();
    if (display.keyboards->has_keyboard()) {
      display.presents_without_keyboard = 0;
      shared_->set_problem(shared_->wayland_problem, "");
    } else if (display.presents_without_keyboard < kPresentsForAnswers) {
      ++display.presents_without_keyboard;
    } else {
      shared_->set_problem(shared_->wayland_problem, "The Wayland compositor offers no keyboard.");
    }
    if (presses.empty()) continue;
    const std::lock_guard lock(shared_->mutex);
    shared_->wayland_presses.insert(shared_->wayland_presses.end(), presses.begin(), presses.end());
    shared_->listener->signal();
  }
}

void Hotkeys::listen(Shared& shared, const std::string& display) {
  const auto connected = X11Keyboard::connect(display);
  shared.set_problem(shared.x11_problem, connected ? "" : connected.error().message);
  if (!connected) return;
  X11Keyboard& keyboard = **connected;
  while (!shared.stopping) {
    const std::optional<KeyChord> chord = keyboard.next_press();
    if (!keyboard.is_connected())
      return shared.set_problem(shared.x11_problem, "The connection to the X server was lost.");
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
  std::unique_lock lock(shared_->mutex);
  std::vector<KeyAction> actions = std::exchange(shared_->presses, {});
  const std::vector<WaylandPress> presses = std::exchange(shared_->wayland_presses, {});
  const KeyBindings bindings = shared_->bindings;
  lock.unlock();
  for (const WaylandPress& press : presses) {
    const std::optional<KeyChord> chord = press.keymap->chord_of(press.keycode, press.modifiers);
    if (const auto action = chord ? bindings.action_of(*chord) : std::nullopt) actions.push_back(*action);
  }
  return actions;
}

std::string Hotkeys::problem() const {
  if (!enabled_) return "Keys are off, because the program is being recorded into one file.";
  const std::lock_guard lock(shared_->mutex);
  if (shared_->x11_problem && shared_->x11_problem->empty()) return {};
  return shared_->wayland_problem.value_or(shared_->x11_problem.value_or(
      "The program has no X11 window and no Wayland one, and keys work only in those."));
}

}  // namespace sightline::layer
