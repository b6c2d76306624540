#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <map>

#include "base/os/process.h"
#include "base/text.h"
#include "launch/os/supervisor.h"

namespace sightline::os {
namespace {

bool is_ignored(int signal) {
  struct sigaction action {};
  return sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

// Nothing for a process that has ended.
std::optional<uint32_t> parent_process_of(uint32_t pid) {
  const auto stat = read_file(concat("/proc/", pid, "/stat"));
  if (!stat) return std::nullopt;
  // "PID (NAME) STATE PARENT ...", where the name may hold anything.
  const auto fields = split(std::string_view(*stat).substr(stat->find_last_of(')') + 1), ' ');
  if (fields.size() < 3) return std::nullopt;
  // The state is the main thread's, which may end before the others.
  if (fields[1] == "Z" && list_directory(concat("/proc/", pid, "/task")).size() < 2) return std::nullopt;
  return parse_number<uint32_t>(fields[2]);
}

}  // namespace

Interruptions::Interruptions() {
  // Ignoring it, which can be inherited, would discard the program's exit status.
  std::signal(SIGCHLD, SIG_DFL);
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGQUIT, SIGCHLD}) sigaddset(&signals, signal);
  // Under nohup it is ignored on purpose.
  if (!is_ignored(SIGHUP)) sigaddset(&signals, SIGHUP);
  handle_ = Handle(signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC));
  if (handle_) sigprocmask(SIG_BLOCK, &signals, nullptr);
}

std::optional<Interruption> Interruptions::take() const {
  signalfd_siginfo info{};
  while (read(handle_.get(), &info, sizeof info) == sizeof info) {
    const auto signal = static_cast<int>(info.ssi_signo);
    if (signal != SIGCHLD) return Interruption{signal, info.ssi_code == SI_KERNEL && signal != SIGHUP};
  }
  return std::nullopt;
}

void adopt_orphans() {
  prctl(PR_SET_CHILD_SUBREAPER, 1);
}

bool reap_orphans(uint32_t except) {
  for (;;) {
    siginfo_t info{};
    if (waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) != 0) return false;
    if (info.si_pid == 0 || static_cast<uint32_t>(info.si_pid) == except) return true;
    waitpid(info.si_pid, nullptr, WNOHANG);
  }
}

std::vector<uint32_t> live_descendants() {
  std::multimap<uint32_t, uint32_t> children;
  for (const std::string& name : list_directory("/proc")) {
    const auto pid = parse_number<uint32_t>(name);
    if (const auto parent = pid ? parent_process_of(*pid) : std::nullopt) children.emplace(*parent, *pid);
  }
  std::vector<uint32_t> family{process_id()};
  for (size_t i = 0; i < family.size(); ++i) {
    while (auto child = children.extract(family[i])) family.push_back(child.mapped());
  }
  family.erase(family.begin());
  return family;
}

bool has_library_loaded(uint32_t pid, std::string_view library_name) {
  const auto maps = read_file(concat("/proc/", pid, "/maps"));
  return maps && maps->find(concat("/", library_name)) != std::string::npos;
}

}  // namespace sightline::os
