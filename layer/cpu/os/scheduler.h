// What the scheduler tells any user about this process's threads and the machine's cores.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace sightline::os {

size_t count_threads();
std::vector<uint32_t> list_threads();
// Exact, and far cheaper than the others. Nothing unless it is a living thread of this process.
std::optional<int64_t> time_on_cores(uint32_t thread);
// Grows when a wait ends. Nothing if the kernel does not count it.
std::optional<int64_t> time_waiting_for_cores(uint32_t thread);
std::optional<uint32_t> latest_core(uint32_t thread);
// Empty if it has ended.
std::string name_of_thread(uint32_t thread);

// Running totals, in hundredths of a second.
struct CoreTimes {
  uint32_t core = 0;
  uint64_t busy = 0;
  uint64_t idle = 0;
};

// Of the cores that are online, in ascending order.
std::vector<CoreTimes> read_core_times();

}  // namespace sightline::os
