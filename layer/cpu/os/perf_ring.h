// The kernel's account of one thread of this process, through perf_event_open. Only its mapping keeps it
// alive, so it takes no descriptor, and a child process inherits nothing.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "layer/cpu/os/code_mappings.h"

namespace sightline::os {

// Times are on CLOCK_MONOTONIC.
class PerfListener {
 public:
  enum class Switch : uint8_t { kIn, kPreempted, kAsleep, kEnded };

  virtual void on_switch(int64_t time, uint32_t core, Switch change) = 0;
  // Where the thread was, and then the addresses that it would return to.
  virtual void on_sample(int64_t time, uint32_t core, std::span<const uint64_t> stack) = 0;
  virtual void on_loss(int64_t time, uint64_t records) = 0;
  virtual void on_new_thread() = 0;
  // Of any thread that this one has named.
  virtual void on_name(uint32_t thread, std::string_view name) = 0;
  virtual void on_code(int64_t time, CodeMapping mapping) = 0;

 protected:
  ~PerfListener() = default;
};

class PerfRing {
 public:
  // `bytes` is a power of two. A period of 0 takes no samples. The error says what would make it work.
  static Result<std::unique_ptr<PerfRing>> open(uint32_t thread, size_t bytes, int64_t sample_period_ns);
  // What a ring of that size takes of the user's locked memory.
  static size_t locked_bytes(size_t bytes);

  PerfRing(void* mapping, size_t mapped_bytes) : mapping_(mapping), mapped_bytes_(mapped_bytes) {}
  PerfRing(const PerfRing&) = delete;
  ~PerfRing();

  // Returns how many bytes it held.
  size_t read(PerfListener& listener);
  // It has been full, and the kernel tells what it dropped only with the thread's next record.
  bool may_have_lost() const { return may_have_lost_; }

 private:
  void* mapping_;
  size_t mapped_bytes_;
  std::vector<uint64_t> record_;
  bool may_have_lost_ = false;
};

// A seccomp filter may answer perf_event_open by killing the process. So where there is one, a short-lived
// child makes the call first. Call this early, while the program is small and a fork is quick.
void try_perf_under_sandbox();
// Whether PerfRing::open is safe to call.
Status check_perf_is_harmless();

}  // namespace sightline::os
