// The program that the monitor started. It outlives this object.
#pragma once

#include <memory>

#include "launch/launch.h"
#include "launch/launch_watcher.h"
#include "monitor/model/news.h"

namespace sightline::monitor {

class ProgramRun {
 public:
  // It can wait on a disk; nothing else here blocks.
  static Result<std::unique_ptr<ProgramRun>> start(const LaunchProfile& profile);
  ProgramRun(std::string name, std::string token, LaunchWatcher watcher, os::ChildProcess child);

  // `capturing` says whether any process under the launch is.
  void poll(int64_t now, bool capturing, News& news);

  const std::string& token() const { return token_; }
  bool is_running() const { return !exit_status_; }
  bool has_failed() const { return exit_status_ && exit_status_->as_shell_status() != 0 && !stop_asked_at_; }
  // Such as "game exited with status 3."
  std::string describe() const;
  // Why there is nothing to show, once that is worth saying. Else empty.
  std::string diagnosis(int64_t now) const;

  // Lets running captures finish, then asks the program to end.
  void stop(int64_t now);
  // True once a program has had fair time to follow stop().
  bool is_overdue(int64_t now) const;
  void kill() const { child_.kill(); }

 private:
  std::string name_;
  std::string token_;
  LaunchWatcher watcher_;
  os::ChildProcess child_;
  int64_t started_at_;
  int64_t ended_at_ = 0;
  std::optional<os::ExitStatus> exit_status_;
  std::optional<int64_t> stop_asked_at_;
  std::optional<int64_t> terminated_at_;
};

}  // namespace sightline::monitor
