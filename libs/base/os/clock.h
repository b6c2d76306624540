#pragma once

#include <cstdint>
#include <string>

namespace sightline::os {

constexpr int64_t kMillisecond = 1'000'000;
constexpr int64_t kSecond = 1'000'000'000;

int64_t monotonic_ns();
int64_t unix_time_ns();
// The time that this thread has spent running.
int64_t thread_cpu_ns();
int64_t process_cpu_ns();
void sleep_ns(int64_t duration);
// Such as "2031-04-30_18-05-59", in local time.
std::string time_for_file_name();

// True where every core's cycle counter runs at one fixed rate, so that it can serve as a clock.
bool cycle_counter_is_reliable();

inline uint64_t read_cycle_counter() {
#if defined(__x86_64__) || defined(__i386__)
  return __builtin_ia32_rdtsc();
#else
  return 0;
#endif
}

}  // namespace sightline::os
