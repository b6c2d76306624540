#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "launch/os/keeper.h"

namespace sightline::os {
namespace {

constexpr off_t kOutputKept = off_t{1} << 20;
constexpr timespec kTrimInterval{0, 100'000'000};
constexpr int kKeeperOutput = 0;
constexpr int kKeeperNews = 1;

// Otherwise the launcher's sockets and locks would outlive it.
void keep_only(int output, int news) {
  const int news_copy = fcntl(news, F_DUPFD, kKeeperNews + 1);
  dup2(output, kKeeperOutput);
  dup2(news_copy, kKeeperNews);
  if (syscall(SYS_close_range, kKeeperNews + 1, ~0U, 0) == 0) return;
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  for (rlim_t descriptor = kKeeperNews + 1; descriptor < limit.rlim_cur; ++descriptor)
    close(static_cast<int>(descriptor));
}

void trim_output() {
  struct stat status {};
  if (fstat(kKeeperOutput, &status) != 0 || status.st_size <= kOutputKept) return;
  pollfd news{kKeeperNews, 0, 0};
  const bool has_reader = poll(&news, 1, 0) == 0;
  if (has_reader && fallocate(kKeeperOutput, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0,
                              status.st_size - kOutputKept) == 0) {
    return;
  }
  [[maybe_unused]] const int emptied = ftruncate(kKeeperOutput, 0);
}

// The launcher may have gone, which changes nothing.
template <class T>
void tell_launcher(int news, const T& value) {
  [[maybe_unused]] const ssize_t written = write(news, &value, sizeof value);
}

[[noreturn]] void be_keeper(const std::function<int(int&)>& spawn, int output, int news) {
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, nullptr);
  std::signal(SIGCHLD, SIG_DFL);
  setsid();
  prctl(PR_SET_NAME, "sightline-keep");
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  KeeperReport report{.keeper = getpid()};
  report.error = spawn(report.program);
  keep_only(output, news);
  tell_launcher(kKeeperNews, report);
  for (;;) {
    int status = 0;
    const pid_t ended = waitpid(-1, &status, WNOHANG);
    if (ended < 0) _exit(0);
    if (ended == 0) {
      sigtimedwait(&all, nullptr, &kTrimInterval);
    } else if (ended == report.program) {
      tell_launcher(kKeeperNews, status);
    }
    trim_output();
  }
}

}  // namespace

KeeperReport start_keeper(const std::function<int(int& pid)>& spawn, const Handle& output, Handle& news) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return {.error = errno};
  news = Handle(ends[0]);
  Handle writing_end(ends[1]);
  // Twice, so that the keeper is not ours to collect.
  const pid_t middle = fork();
  if (middle < 0) return {.error = errno};
  if (middle == 0) {
    if (fork() == 0) be_keeper(spawn, output.get(), writing_end.get());
    _exit(0);
  }
  writing_end = Handle();
  TEMP_FAILURE_RETRY(waitpid(middle, nullptr, 0));
  KeeperReport report{.error = EAGAIN};
  TEMP_FAILURE_RETRY(read(news.get(), &report, sizeof report));
  fcntl(news.get(), F_SETFL, O_NONBLOCK);
  return report;
}

}  // namespace sightline::os
