// Follows one thread on and off the cores, and writes each turn and each wait as it ends.
#pragma once

#include <string>

#include "layer/cpu/cpu_output.h"
#include "layer/cpu/os/perf_ring.h"

namespace sightline::layer {

class ThreadTurns {
 public:
  ThreadTurns(uint32_t thread, int64_t watched_since, CpuOutput& output)
      : output_(output), thread_(thread), since_(watched_since) {}

  void describe(std::string_view name, bool is_profiler);
  void add_switch(int64_t time, uint32_t core, os::PerfListener::Switch change);
  // It is known to be on the core, as when it is sampled.
  void add_sighting(int64_t time, uint32_t core);
  // What it did since its last record is unknown.
  void add_loss(int64_t time, uint64_t records);
  // Writes what it has been doing until then. It goes on with that.
  void write_until(int64_t time);

  // No record has come yet, so it has been either on a core or off all along.
  bool is_unseen() const { return state_ == State::kUnseen; }
  bool is_running() const { return state_ == State::kRunning; }
  bool has_ended() const { return state_ == State::kEnded; }
  const std::string& name() const { return name_; }
  bool is_profiler() const { return is_profiler_; }
  int64_t since() const { return since_; }

 private:
  enum class State : uint8_t { kUnseen, kRunning, kPreempted, kAsleep, kLost, kEnded };

  CpuOutput& output_;
  uint32_t thread_;
  std::string name_;
  bool is_profiler_ = false;
  State state_ = State::kUnseen;
  int64_t since_;
  uint32_t core_ = 0;
};

}  // namespace sightline::layer
