// Threads whose names, cores and work are known. Work is measured in time on a core, so that it is the same
// on a busy machine.
#include <dlfcn.h>
#include <linux/capability.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <latch>
#include <thread>

#include "base/os/clock.h"
#include "base/os/file.h"
#include "base/os/process.h"
#include "base/text.h"
#include "harness/commands.h"

namespace planted {

using namespace sightline;

constexpr int64_t kWork = 200 * os::kMillisecond;

void hot_loop(int rounds) {
  for (volatile int i = 0; i < rounds;) i = i + 1;
}

void simulate() {
  for (const int64_t end = os::thread_cpu_ns() + kWork; os::thread_cpu_ns() < end;) hot_loop(200'000);
}

void say(std::string_view name, uint64_t number) {
  std::puts(concat(name, " ", number).c_str());
  std::fflush(stdout);
}

void become(const char* name, std::optional<int> core = {}) {
  if (core) {
    cpu_set_t cores;
    CPU_ZERO(&cores);
    CPU_SET(*core, &cores);
    harness::require(sched_setaffinity(0, sizeof cores, &cores) == 0, "Cannot pin a thread.");
  }
  prctl(PR_SET_NAME, name);
  say(name, os::thread_id());
}

size_t count_rings() {
  size_t count = 0;
  const Result<std::string> maps = os::read_file("/proc/thread-self/maps");
  for (const std::string_view line : split(*maps, '\n')) count += line.ends_with("[perf_event]") ? 1 : 0;
  return count;
}

void wait_until_watched(bool expects_perf) {
  for (int i = 0; expects_perf && i < 6000 && count_rings() < os::list_directory("/proc/self/task").size();
       ++i)
    os::sleep_ns(5 * os::kMillisecond);
}

// A thread's last work is counted only if the layer looks once more while it lives.
class Crew {
 public:
  template <class Work>
  void add(const char* name, std::optional<int> core, Work work) {
    threads_.emplace_back([=, this] {
      become(name, core);
      ++ready_;
      started_.wait();
      work();
      ++done_;
      dismissed_.wait();
    });
  }

  void run(bool expects_perf) {
    wait_for(ready_);
    wait_until_watched(expects_perf);
    started_.count_down();
    wait_for(done_);
  }

  ~Crew() {
    dismissed_.count_down();
    for (std::thread& thread : threads_) thread.join();
  }

 private:
  void wait_for(const std::atomic<size_t>& count) const {
    while (count < threads_.size()) os::sleep_ns(5 * os::kMillisecond);
  }

  std::vector<std::thread> threads_;
  std::atomic<size_t> ready_{0};
  std::atomic<size_t> done_{0};
  std::latch started_{1};
  std::latch dismissed_{1};
};

// The control socket answers only after the service thread's first round.
void wait_for_order() {
  say("waiting", 1);
  std::getchar();
}

void filter_perf(uint32_t answer) {
  sock_filter steps[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                         BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_perf_event_open, 0, 1),
                         BPF_STMT(BPF_RET | BPF_K, answer), BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  const sock_fprog filter{std::size(steps), steps};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) != 0)
    harness::skip("This kernel has no seccomp filters.");
}

void restrict_self(std::string_view restriction) {
  if (restriction == "refusing-filter") filter_perf(SECCOMP_RET_ERRNO | EPERM);
  if (restriction == "killing-filter") filter_perf(SECCOMP_RET_KILL_PROCESS);
  if (restriction == "allowing-filter") filter_perf(SECCOMP_RET_ALLOW);
  if (restriction != "unprivileged") return;
  // Without capabilities, root is an ordinary user to perf_event_open.
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  __user_cap_data_struct none[2] = {};
  harness::require(syscall(SYS_capset, &header, none) == 0, "Cannot drop capabilities.");
}

void run_plugin(const char* name) {
  const std::string directory = os::executable_path().substr(0, os::executable_path().rfind('/'));
  void* library = dlopen(concat(directory, "/libcpu-", name, ".so").c_str(), RTLD_NOW);
  harness::require(library != nullptr, "Cannot load a plugin.");
  auto* entry = reinterpret_cast<void (*)()>(dlsym(library, "plugin_entry"));
  for (const int64_t end = os::thread_cpu_ns() + kWork / 2; os::thread_cpu_ns() < end;) entry();
  dlclose(library);
}

void count_rings_in_child() {
  const pid_t child = fork();
  if (child == 0) _exit(static_cast<int>(count_rings()));
  int status = 0;
  waitpid(child, &status, 0);
  say("rings_in_child", WEXITSTATUS(status));
}

// "early" is there before the instance and "late" comes after it. They share a core.
void contend(bool expects_perf) {
  const int core = sched_getcpu();
  say("core", static_cast<uint64_t>(core));
  const size_t descriptors = os::list_directory("/proc/self/fd").size();
  Crew crew;
  crew.add("early", core, simulate);
  {
    const harness::Instance instance;
    wait_for_order();
    crew.add("late", core, simulate);
    crew.add("sleeper", {}, [] {
      say("sleep_began", static_cast<uint64_t>(os::monotonic_ns()));
      os::sleep_ns(kWork);
      say("sleep_ended", static_cast<uint64_t>(os::monotonic_ns()));
    });
    crew.run(expects_perf);
    run_plugin("first");
    run_plugin("second");
    say("rings", count_rings());
    count_rings_in_child();
  }
  say("rings_left", count_rings());
  say("descriptors_left", os::list_directory("/proc/self/fd").size() - descriptors);
}

// Makes frames until its input ends, beside one thread that spins and a hundred that sleep.
void make_frames(const char* spinner_name) {
  const harness::Instance instance;
  harness::Device device(instance);
  harness::Commands commands(device, device.main_queue());
  std::atomic<bool> is_over{false};
  std::vector<std::thread> threads;
  threads.emplace_back([&] {
    become(spinner_name);
    while (!is_over) hot_loop(200'000);
  });
  for (int i = 0; i < 100; ++i) threads.emplace_back([&] { is_over.wait(false); });
  say("waiting", 1);
  for (pollfd input{STDIN_FILENO, POLLIN, 0}; poll(&input, 1, 30) == 0;) {
    commands.begin();
    commands.run();
  }
  is_over = true;
  is_over.notify_all();
  for (std::thread& thread : threads) thread.join();
}

}  // namespace planted

int main(int count, char** arguments) {
  if (count < 2) sightline::harness::fail("Usage: cpu-threads perf|proc|THREAD_NAME [RESTRICTION]");
  const std::string_view plan = arguments[1];
  planted::restrict_self(count > 2 ? arguments[2] : "");
  if (plan == "perf" || plan == "proc") {
    planted::contend(plan == "perf");
  } else {
    planted::make_frames(arguments[1]);
  }
  return 0;
}
