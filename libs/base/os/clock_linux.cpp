#include <ctime>
#if defined(__x86_64__) || defined(__i386__)
#include <cpuid.h>
#endif

#include "base/os/clock.h"
#include "base/os/file.h"
#include "base/text.h"

namespace sightline::os {
namespace {

int64_t read_clock(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return now.tv_sec * kSecond + now.tv_nsec;
}

std::string two_digits(int number) {
  return concat(number < 10 ? "0" : "", number);
}

}  // namespace

int64_t monotonic_ns() {
  return read_clock(CLOCK_MONOTONIC);
}

int64_t unix_time_ns() {
  return read_clock(CLOCK_REALTIME);
}

int64_t thread_cpu_ns() {
  return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

int64_t process_cpu_ns() {
  return read_clock(CLOCK_PROCESS_CPUTIME_ID);
}

void sleep_ns(int64_t duration) {
  const timespec time{static_cast<time_t>(duration / kSecond), static_cast<long>(duration % kSecond)};
  nanosleep(&time, nullptr);
}

std::string time_for_file_name() {
  const time_t now = time(nullptr);
  tm local{};
  localtime_r(&now, &local);
  return concat(local.tm_year + 1900, "-", two_digits(local.tm_mon + 1), "-", two_digits(local.tm_mday), "_",
                two_digits(local.tm_hour), "-", two_digits(local.tm_min), "-", two_digits(local.tm_sec));
}

bool cycle_counter_is_reliable() {
#if defined(__x86_64__) || defined(__i386__)
  // The kernel tests the counter across cores, and strikes it from this list when it fails.
  const auto sources = read_file("/sys/devices/system/clocksource/clocksource0/available_clocksource");
  if (sources) return sources->starts_with("tsc ") || sources->find(" tsc ") != std::string::npos;
  constexpr unsigned kInvariantCounter = 1U << 8;
  unsigned unused = 0;
  unsigned power_features = 0;
  return __get_cpuid(0x80000007, &unused, &unused, &unused, &power_features) != 0 &&
         (power_features & kInvariantCounter) != 0;
#else
  return false;
#endif
}

}  // namespace sightline::os
