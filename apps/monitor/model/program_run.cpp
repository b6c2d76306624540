#include "monitor/model/program_run.h"

#include "base/os/clock.h"
#include "base/text.h"

namespace sightline::monitor {
namespace {

constexpr int64_t kWaitForVulkan = 8 * os::kSecond;
// A launcher script may end just before its children begin.
constexpr int64_t kWaitForChildren = os::kSecond;
// After this the program is stopped anyway, and its captures are recovered from their pools.
constexpr int64_t kWaitForCaptures = 5 * os::kSecond;
constexpr int64_t kWaitForExit = 2 * os::kSecond;
constexpr std::string_view kOpenGlHint = "if it draws with OpenGL, start it with sightline run --api opengl.";

}  // namespace

Result<std::unique_ptr<ProgramRun>> ProgramRun::start(const LaunchProfile& profile) {
  const auto launch = prepare_launch(profile);
  if (!launch) return launch.error();
  LaunchWatcher watcher(launch->token);
  auto child = os::ChildProcess::start(launch->command, os::ChildProcess::Output::kCollect);
  if (!child) return child.error();
  return std::make_unique<ProgramRun>(std::string(os::file_name(profile.program)), launch->token,
                                      std::move(watcher), std::move(*child));
}

ProgramRun::ProgramRun(std::string name, std::string token, LaunchWatcher watcher, os::ChildProcess child)
    : name_(std::move(name)),
      token_(std::move(token)),
      watcher_(std::move(watcher)),
      child_(std::move(child)),
      started_at_(os::monotonic_ns()) {}

void ProgramRun::poll(int64_t now, bool capturing, News& news) {
  if (!exit_status_) {
    exit_status_ = child_.poll();
    ended_at_ = now;
    if (exit_status_) news.process_ended = true;
  }
  watcher_.poll();
  news.program_output += child_.read_output();
  if (stop_asked_at_ && !terminated_at_ && (!capturing || now - *stop_asked_at_ > kWaitForCaptures)) {
    terminated_at_ = now;
    child_.terminate();
  }
}

std::string ProgramRun::describe() const {
  if (!exit_status_) {
    return concat(name_, stop_asked_at_ ? " is stopping" : " is running", " (PID ", child_.pid(), ").");
  }
  return concat(name_, " ", exit_status_->describe(), ".");
}

std::string ProgramRun::diagnosis(int64_t now) const {
  if (!watcher_.pids().empty() || stop_asked_at_) return {};
  if (!exit_status_) {
    if (now - started_at_ < kWaitForVulkan) return {};
    return concat(name_, " has not used Vulkan yet; ", kOpenGlHint);
  }
  if (!watcher_.never_used_vulkan() || now - ended_at_ < kWaitForChildren) return {};
  if (has_failed()) {
    return concat(name_, " ", exit_status_->describe(), " without using Vulkan; its output may say why.");
  }
  return concat(name_, " ended without using Vulkan; ", kOpenGlHint);
}

void ProgramRun::stop(int64_t now) {
  if (stop_asked_at_) return;
  stop_asked_at_ = now;
  watcher_.stop_captures();
}

bool ProgramRun::is_overdue(int64_t now) const {
  return terminated_at_ && now - *terminated_at_ > kWaitForExit;
}

}  // namespace sightline::monitor
