#include <dlfcn.h>
#include <pthread.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdlib>
#include <system_error>

#include "base/os/clock.h"
#include "base/os/file.h"
#include "base/os/process.h"
#include "base/text.h"

namespace sightline::os {

uint32_t process_id() {
  return static_cast<uint32_t>(getpid());
}

uint32_t thread_id() {
  return static_cast<uint32_t>(syscall(SYS_gettid));
}

std::string thread_name() {
  char name[17] = {};
  prctl(PR_GET_NAME, name);
  return name;
}

std::vector<std::string> command_line() {
  const auto contents = read_file("/proc/self/cmdline");
  if (!contents) return {program_invocation_name};
  // Wine rewrites its arguments in place and pads them with zero bytes.
  const auto words = split(std::string_view(*contents).substr(0, contents->find_last_not_of('\0') + 1), '\0');
  return {words.begin(), words.end()};
}

std::string executable_path() {
  char path[PATH_MAX];
  const ssize_t length = readlink("/proc/self/exe", path, sizeof path);
  return {path, length > 0 ? static_cast<size_t>(length) : 0};
}

std::optional<uint64_t> private_resident_bytes() {
  const auto contents = read_file("/proc/self/statm");
  // In pages: all, resident, resident and shared, and more.
  const auto fields = split(contents ? *contents : std::string_view(), ' ');
  if (fields.size() < 3) return std::nullopt;
  const auto resident = parse_number<uint64_t>(fields[1]);
  const auto shared = parse_number<uint64_t>(fields[2]);
  if (!resident || !shared || *shared >= *resident) return std::nullopt;
  return (*resident - *shared) * static_cast<uint64_t>(sysconf(_SC_PAGESIZE));
}

void end_this_process(Ending ending) {
  kill(getpid(), ending == Ending::kAsk ? SIGTERM : SIGKILL);
}

std::string variable(const char* name) {
  const char* value = secure_getenv(name);
  return value != nullptr ? value : "";
}

std::vector<std::string> environment() {
  std::vector<std::string> entries;
  for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) entries.emplace_back(*entry);
  return entries;
}

uint64_t random_id() {
  uint64_t id = 0;
  if (getrandom(&id, sizeof id, GRND_NONBLOCK) == sizeof id) return id;
  return static_cast<uint64_t>(unix_time_ns()) ^ uint64_t { process_id() } << 40;
}

void write_to_standard_error(std::string_view text) noexcept {
  sigset_t pipe_signal;
  sigset_t previous;
  sigemptyset(&pipe_signal);
  sigaddset(&pipe_signal, SIGPIPE);
  sigaddset(&pipe_signal, SIGXFSZ);
  pthread_sigmask(SIG_BLOCK, &pipe_signal, &previous);
  if (write(STDERR_FILENO, text.data(), text.size()) < 0 && (errno == EPIPE || errno == EFBIG)) {
    const timespec no_wait{};
    sigtimedwait(&pipe_signal, nullptr, &no_wait);
  }
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
}

Result<std::thread> start_background_thread(const char* name, std::function<void()> body) {
  sigset_t all;
  sigset_t previous;
  sigfillset(&all);
  // A fault that is blocked kills the process. Tools that watch mapped GPU memory cause them on purpose.
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP}) sigdelset(&all, fault);
  pthread_sigmask(SIG_SETMASK, &all, &previous);
  Result<std::thread> thread = Error{"Cannot start a thread."};
  try {
    thread = std::thread([name, body = std::move(body)] {
      prctl(PR_SET_NAME, name);
      body();
    });
  } catch (const std::system_error& failure) {
    thread = Error{concat("Cannot start a thread: ", describe_error(failure.code().value()), ".")};
  }
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
  return thread;
}

void call_in_forked_child(void (*handler)()) {
  pthread_atfork(nullptr, nullptr, handler);
}

ThreadExitHook::ThreadExitHook(void (*handler)(void*)) {
  usable_ = pthread_key_create(&key_, handler) == 0;
}

void ThreadExitHook::enroll_this_thread() const {
  if (usable_) pthread_setspecific(key_, this);
}

void* find_library_symbol(const char* library, const char* symbol) {
  void* handle = dlopen(library, RTLD_LAZY | RTLD_LOCAL);
  return handle != nullptr ? dlsym(handle, symbol) : nullptr;
}

}  // namespace sightline::os
