#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "base/text.h"
#include "launch/os/child_process.h"

namespace sightline::os {
namespace {

constexpr int64_t kMostOutputPerRead = int64_t{256} << 10;

std::vector<char*> null_terminated(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

// On disk if possible, since nobody trims it once we have gone.
Handle open_output_file() {
  Handle file(open("/var/tmp", O_TMPFILE | O_RDWR | O_CLOEXEC, 0600));
  if (!file) file = Handle(memfd_create("sightline-output", MFD_CLOEXEC));
  if (file) fcntl(file.get(), F_SETFL, O_APPEND);
  return file;
}

Error cannot_run(const Command& command, int code) {
  std::string reason = describe_error(code);
  if (code == ENOEXEC) {
    reason = to_lower(command.executable).ends_with(".exe")
                 ? "it is a Windows program; launch wine with it as the first argument"
                 : "it is no program for this machine; if it is a script, begin it with #!/bin/sh";
  } else if (code == ENOENT && exists(command.executable)) {
    reason = "the dynamic loader that it names is missing; run it in the environment that it was built for";
  }
  return {concat("Cannot run ", command.executable, ": ", reason, ".")};
}

}  // namespace

std::string ExitStatus::describe() const {
  if (signal == 0) return concat("exited with status ", code);
  const char* words = sigdescr_np(signal);
  return concat("was ended by signal ", signal, words != nullptr ? concat(" (", words, ")") : "");
}

Result<ChildProcess> ChildProcess::start(const Command& command, Output output) {
  Handle output_file;
  if (output == Output::kCollect) {
    output_file = open_output_file();
    if (!output_file) return cannot_run(command, errno);
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (output_file) {
    posix_spawn_file_actions_adddup2(&actions, output_file.get(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output_file.get(), STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  }
  if (!command.working_directory.empty()) {
    posix_spawn_file_actions_addchdir_np(&actions, command.working_directory.c_str());
  }

  // The signals that we block for our own purposes must still reach the program.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(
      &attributes, output_file ? POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSID : POSIX_SPAWN_SETSIGMASK);

  pid_t pid = 0;
  const int code =
      posix_spawn(&pid, command.executable.c_str(), &actions, &attributes,
                  null_terminated(command.arguments).data(), null_terminated(command.environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (code != 0) return cannot_run(command, code);
  return ChildProcess(pid, std::move(output_file));
}

std::optional<ExitStatus> ChildProcess::poll() {
  int status = 0;
  if (!exit_status_ && waitpid(pid_, &status, WNOHANG) != 0) {
    exit_status_ = WIFSIGNALED(status) ? ExitStatus{0, WTERMSIG(status)} : ExitStatus{WEXITSTATUS(status), 0};
  }
  return exit_status_;
}

std::string ChildProcess::read_output() {
  struct stat status {};
  if (!output_ || fstat(output_.get(), &status) != 0) return {};
  // A shell's "> /dev/stderr" empties the file.
  if (status.st_size < output_read_) output_read_ = 0;
  output_read_ = std::max<int64_t>(output_read_, status.st_size - kMostOutputPerRead);
  std::string text(static_cast<size_t>(status.st_size - output_read_), '\0');
  if (text.empty()) return text;
  const ssize_t count = std::max<ssize_t>(pread(output_.get(), text.data(), text.size(), output_read_), 0);
  text.resize(static_cast<size_t>(count));
  output_read_ += count;
  fallocate(output_.get(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, output_read_);
  return text;
}

void ChildProcess::terminate() const {
  send_signal(SIGTERM);
}

void ChildProcess::kill() const {
  send_signal(SIGKILL);
}

void ChildProcess::send_signal(int signal) const {
  // Once it has been reaped its number may be another process's. If it is not, it still names the group.
  const bool number_was_reused = exit_status_ && ::kill(pid_, 0) == 0;
  if (output_ && !number_was_reused) {
    ::kill(-pid_, signal);
  } else if (!exit_status_) {
    ::kill(pid_, signal);
  }
}

}  // namespace sightline::os
