#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <charconv>

#include "base/os/clock.h"
#include "base/os/thread_schedule.h"

namespace sightline::os {

bool thread_cpu_clock_is_fine() {
  int steps = 0;
  for (int i = 0; i < 8; ++i) {
    const int64_t before = thread_cpu_ns();
    if (thread_cpu_ns() != before) ++steps;
  }
  return steps >= 4;
}

ThreadSchedule::ThreadSchedule() {
  const int descriptor = ::open("/proc/thread-self/schedstat", O_RDONLY | O_CLOEXEC);
  if (descriptor >= 0) statistics_ = Handle::closed_on_fork(descriptor);
}

int64_t ThreadSchedule::waited_for_core_ns() {
  // The line holds the time on a core, the time waiting for one, and the number of turns.
  std::array<char, 80> bytes{};
  const ssize_t size = statistics_ ? pread(statistics_.get(), bytes.data(), bytes.size(), 0) : 0;
  const std::string_view line(bytes.data(), size > 0 ? static_cast<size_t>(size) : 0);
  if (const size_t space = line.find(' '); space != std::string_view::npos)
    std::from_chars(line.data() + space + 1, line.data() + line.size(), total_);
  return total_;
}

}  // namespace sightline::os
