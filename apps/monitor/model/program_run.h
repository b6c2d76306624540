// A program that the monitor started, with its descendants. They outlive this object.
#pragma once

#include <memory>

#include "launch/launch.h"
#include "launch/launch_watcher.h"
#include "monitor/model/news.h"
#include "monitor/model/output_lines.h"
#include "monitor/model/stopping.h"

namespace sightline::monitor {

class ProgramRun {
 public:
  // It can wait on a disk; nothing else here blocks.
  static Result<std::unique_ptr<ProgramRun>> start(const LaunchForm& form, const LaunchProfile& profile);
  ProgramRun(LaunchForm form, LaunchProfile profile, const Launch& launch, LaunchWatcher watcher,
             os::ChildProcess child);

  // `capturing` says whether any process under the launch is.
  void poll(int64_t now, bool capturing, News& news);

  const LaunchForm& form() const { return form_; }
  const LaunchProfile& profile() const { return profile_; }
  const std::string& token() const { return token_; }
  Api api() const { return api_; }
  std::string name() const { return std::string(os::file_name(profile_.program)); }
  const os::ChildProcess& child() const { return child_; }
  const OutputLines& output() const { return output_; }

  // Also after a launcher script has ended, while its children go on.
  bool is_active() const { return child_.has_family(); }
  bool has_failed() const;
  // Such as "Running" or "Exited with status 3".
  std::string state(int64_t now) const;
  // How long it has run without any of its processes using Vulkan; 0 once one has, or it has ended.
  int64_t time_without_vulkan(int64_t now) const;
  // Empty unless it has ended by itself without ever using Vulkan.
  std::string post_mortem() const;

  const Stopping& stopping() const { return stopping_; }
  // Lets running captures finish, then asks the program to end.
  void stop(int64_t now);

 private:
  LaunchForm form_;
  LaunchProfile profile_;
  std::string token_;
  Api api_;
  // Let go of at the end, since the system grants few watches.
  std::optional<LaunchWatcher> watcher_;
  bool never_used_vulkan_ = false;
  os::ChildProcess child_;
  int64_t started_at_;
  OutputLines output_;
  std::optional<os::ExitStatus> exit_status_;
  Stopping stopping_;
};

}  // namespace sightline::monitor
