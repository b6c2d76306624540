#include "support/child.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <stdexcept>

#include "base/text.h"

namespace sightline::test {
namespace {

// A file rather than a pipe, so that a child never blocks on output that nobody is reading yet.
os::Handle output_file() {
  os::Handle file(memfd_create("output", MFD_CLOEXEC));
  if (!file) throw std::runtime_error("Cannot create a file for a child's output.");
  fcntl(file.get(), F_SETFL, O_APPEND);
  return file;
}

std::string read_output(const os::Handle& file) {
  return contents_of(concat("/proc/self/fd/", file.get()));
}

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

void reset_signals() {
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM}) signal(number, SIG_DFL);
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome) {
  return stream << "status " << outcome.status << (outcome.timed_out ? " (timed out)" : "")
                << "\nstandard output:\n"
                << outcome.out << "\nstandard error:\n"
                << outcome.err;
}

Child::Child(const Command& command) : out_(output_file()), err_(output_file()) {
  std::vector<std::string> arguments = command.arguments;
  std::vector<std::string> variables;
  for (const auto& [name, value] : command.environment) variables.push_back(concat(name, "=", value));
  std::vector<char*> argv = pointers_to(arguments);
  std::vector<char*> envp = pointers_to(variables);

  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    throw std::runtime_error("No socket pair.");
  input_ = os::Handle(ends[0]);
  const os::Handle child_input(ends[1]);

  pid_ = fork();
  if (pid_ < 0) throw std::runtime_error("Cannot fork.");
  if (pid_ == 0) {
    setpgid(0, 0);
    // A test that crashes or is killed runs no destructor.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    reset_signals();
    const rlimit no_core{0, 0};
    setrlimit(RLIMIT_CORE, &no_core);
    dup2(child_input.get(), STDIN_FILENO);
    dup2(out_.get(), STDOUT_FILENO);
    dup2(err_.get(), STDERR_FILENO);
    environ = envp.data();
    if (command.directory.empty() || chdir(command.directory.c_str()) == 0) execvp(argv[0], argv.data());
    perror(argv[0]);
    _exit(127);
  }
  setpgid(pid_, pid_);
}

Child::~Child() {
  signal_group(SIGKILL);
  waitpid(pid_, nullptr, 0);
}

// Leaves the child unreaped, so that its ID cannot pass to a stranger whom we would then kill.
std::optional<int> Child::exit_status() const {
  siginfo_t info{};
  if (waitid(P_PID, static_cast<id_t>(pid_), &info, WEXITED | WNOHANG | WNOWAIT) != 0) return -1;
  if (info.si_pid == 0) return std::nullopt;
  return info.si_code == CLD_EXITED ? info.si_status : 128 + info.si_status;
}

void Child::send_signal(int number) const {
  kill(pid_, number);
}

void Child::signal_group(int number) const {
  kill(-pid_, number);
}

void Child::write_input(std::string_view text) const {
  if (send(input_.get(), text.data(), text.size(), MSG_NOSIGNAL) != static_cast<ssize_t>(text.size())) {
    throw std::runtime_error("The child does not read its input.");
  }
}

std::string Child::out() const {
  return read_output(out_);
}

std::string Child::err() const {
  return read_output(err_);
}

bool Child::wait_for_output(std::string_view text, int64_t timeout_ns) const {
  const auto printed = [&] {
    return out().find(text) != std::string::npos || err().find(text) != std::string::npos;
  };
  return wait_until([&] { return printed() || !is_running(); }, timeout_ns) && printed();
}

Outcome Child::wait(int64_t timeout_ns) {
  close_input();
  const auto ended = [&] { return !is_running(); };
  const bool timed_out = !wait_until(ended, timeout_ns);
  if (timed_out) {
    signal_group(SIGKILL);
    if (!wait_until(ended)) throw std::runtime_error("The child survived SIGKILL.");
  }
  return {exit_status().value_or(-1), timed_out, out(), err()};
}

Outcome run(const Command& command, int64_t timeout_ns) {
  return Child(command).wait(timeout_ns);
}

}  // namespace sightline::test
