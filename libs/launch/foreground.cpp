#include "launch/foreground.h"

#include <algorithm>

#include "base/log.h"
#include "base/os/clock.h"
#include "base/os/waiting.h"
#include "launch/installation.h"
#include "launch/launch_watcher.h"
#include "launch/os/supervisor.h"

namespace sightline {
namespace {

using CaptureHandler = std::function<void(const pb::ipc::CaptureStatus&)>;

constexpr int64_t kPollInterval = 100 * os::kMillisecond;
// For a descendant to load the layer. One that has not by then is taken for a daemon.
constexpr int64_t kGraceToLoadLayer = 3 * os::kSecond;
constexpr int64_t kTimeToEndCaptures = 10 * os::kSecond;
// A dying process closes its socket a moment before it lets go of its pool.
constexpr int64_t kTimeToDie = 100 * os::kMillisecond;

class ForegroundRun {
 public:
  ForegroundRun(const std::string& token, CaptureHandler on_capture_change)
      : watcher_(token), on_capture_change_(std::move(on_capture_change)) {}

  Result<ForegroundOutcome> run(const os::Command& command) {
    os::adopt_orphans();
    auto child = os::ChildProcess::start(command, os::ChildProcess::Output::kInherit);
    if (!child) return child.error();
    const os::ExitStatus status = wait_for_program(*child);
    wait_for_descendants();
    end_captures();
    // This removes the sockets of those that were killed.
    static_cast<void>(find_targets());
    return ForegroundOutcome{status, watcher_.never_used_vulkan(), watcher_.pids()};
  }

 private:
  void poll_watcher() {
    for (const pb::ipc::CaptureStatus& change : watcher_.poll()) on_capture_change_(change);
  }

  std::optional<os::Interruption> wait(int64_t timeout_ns) {
    std::vector<int> descriptors = watcher_.descriptors();
    descriptors.push_back(interruptions_.descriptor());
    os::wait_for_input(descriptors, timeout_ns);
    poll_watcher();
    const std::optional<os::Interruption> interruption = interruptions_.take();
    if (interruption) interrupted_ = true;
    return interruption;
  }

  os::ExitStatus wait_for_program(os::ChildProcess& child) {
    for (;;) {
      if (const auto status = child.poll()) return *status;
      os::reap_orphans(child.pid());
      const auto interruption = wait(kPollInterval);
      if (interruption && !interruption->reached_group) child.send_signal(interruption->signal);
    }
  }

  bool a_descendant_wears_layer() const {
    const std::vector<uint32_t> descendants = os::live_descendants();
    return std::any_of(descendants.begin(), descendants.end(), [&](uint32_t pid) {
      return watcher_.pids().contains(pid) || os::has_library_loaded(pid, kLayerLibraryName);
    });
  }

  void wait_for_descendants() {
    int64_t deadline = os::monotonic_ns() + kGraceToLoadLayer;
    bool announced = false;
    for (; !interrupted_ && os::reap_orphans(0); wait(kPollInterval)) {
      if (a_descendant_wears_layer()) {
        // A script may start the next program after this one.
        deadline = os::monotonic_ns() + kGraceToLoadLayer;
        if (!std::exchange(announced, true)) {
          log::info("Waiting for the Vulkan programs that are still running; press Ctrl+C to stop.");
        }
      } else if (os::monotonic_ns() > deadline) {
        return;
      }
    }
  }

  void end_captures() {
    const int64_t deadline = os::monotonic_ns() + kTimeToEndCaptures;
    poll_watcher();
    while (watcher_.stop_captures() && os::monotonic_ns() < deadline) wait(kPollInterval);
    if (interrupted_) os::sleep_ns(kTimeToDie);
  }

  os::Interruptions interruptions_;
  LaunchWatcher watcher_;
  CaptureHandler on_capture_change_;
  bool interrupted_ = false;
};

}  // namespace

Result<ForegroundOutcome> run_in_foreground(const Launch& launch, const CaptureHandler& on_capture_change) {
  return ForegroundRun(launch.token, on_capture_change).run(launch.command);
}

}  // namespace sightline
