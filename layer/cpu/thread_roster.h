// This process's threads, with their names and the scheduler's running totals.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace sightline::layer {

enum class ThreadRole : uint8_t {
  kProgram,
  // It does a GPU's work.
  kRasterizer,
  kProfiler,
};

struct ThreadTotals {
  int64_t running_ns = 0;
  int64_t waiting_ns = 0;
};

struct RosterThread {
  std::string name;
  ThreadRole role = ThreadRole::kProgram;
  ThreadTotals totals;
  int64_t found_ns = 0;
  int64_t named_ns = 0;
};

class ThreadRoster {
 public:
  // A thread that has not run since the previous call costs one cheap system call.
  void read(int64_t now);
  void rename(uint32_t thread, std::string_view name);

  const std::map<uint32_t, RosterThread>& threads() const { return threads_; }
  // False if the kernel does not count the time that threads wait for a core.
  bool knows_waits() const { return knows_waits_; }

 private:
  // False if it has ended.
  bool update(uint32_t id, RosterThread& thread, int64_t now);

  std::map<uint32_t, RosterThread> threads_;
  bool knows_waits_ = false;
};

}  // namespace sightline::layer
