#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "launch/os/supervisor.h"

namespace sightline::os {
namespace {

bool is_ignored(int signal) {
  struct sigaction action {};
  return sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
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

}  // namespace sightline::os
