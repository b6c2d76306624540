// Turns the kernel's switches from thread to thread into a track for each core.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "capture/perfetto/context.h"

namespace sightline::perfetto {

struct Switch {
  int64_t time = 0;
  std::string_view next_comm;
  uint32_t next_tid = 0;
  int32_t next_priority = 0;
  // The compact form does not say who ran before.
  std::optional<uint32_t> previous_tid;
  uint32_t previous_state = 0;
  bool follows_loss = false;
};

class Scheduling {
 public:
  explicit Scheduling(Context& context) : context_(context) {}

  void add_switch(uint32_t cpu, Switch change);
  // The kernel dropped events before the core's next switch.
  void add_loss(uint32_t cpu) { cores_[cpu].has_just_lost = true; }
  // Threads that are still running are shown up to `end`. False if it was cancelled.
  bool finish(int64_t end, Progress& progress);

 private:
  struct Core {
    std::vector<Switch> switches;
    bool has_just_lost = false;
  };

  void add_run(TrackId track, const Switch& start, const Switch* stop, int64_t end);

  Context& context_;
  std::map<uint32_t, Core> cores_;
  uint64_t switch_count_ = 0;
};

}  // namespace sightline::perfetto
