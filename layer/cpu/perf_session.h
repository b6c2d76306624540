// Watches every thread of the process through perf events, for the length of one capture.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>

#include "layer/cpu/stack_run.h"
#include "layer/cpu/symbol_worker.h"
#include "layer/cpu/thread_roster.h"
#include "layer/cpu/thread_turns.h"

namespace sightline::layer {

class PerfSession final : private os::PerfListener {
 public:
  struct Settings {
    // 0 for no stacks.
    int64_t sample_period_ns = 0;
    size_t most_symbols = 0;
  };

  PerfSession(Settings settings, ThreadRoster& roster, CpuOutput& output);

  // Watches the roster's threads. An error says why the first one could not be.
  Status start();
  // Samples outside `span` are dropped.
  void read(Interval span);
  void finish(Interval span);
  // Sentences on what is missing. Empty if nothing is.
  std::string describe_gaps();

 private:
  struct Watch {
    std::unique_ptr<os::PerfRing> ring;
    size_t ring_bytes;
    ThreadTurns turns;
    int64_t running_at_start_ns;
    bool takes_samples;
    bool wants_larger_ring = false;
  };

  Status watch_new_threads();
  Status watch(uint32_t id, const RosterThread& thread, size_t ring_bytes);
  void read_rings();
  void read_ring(uint32_t id, Watch& watched);
  void grow_ring(uint32_t id, Watch& watched);
  void write_stacks(bool are_last);

  void on_switch(int64_t time, uint32_t core, Switch change) override;
  void on_sample(int64_t time, uint32_t core, std::span<const uint64_t> stack) override;
  void on_loss(int64_t time, uint64_t records) override;
  void on_new_thread() override { has_new_thread_ = true; }
  void on_name(uint32_t thread, std::string_view name) override;
  void on_code(int64_t time, os::CodeMapping mapping) override;

  Settings settings_;
  ThreadRoster& roster_;
  CpuOutput& output_;
  Interval span_;
  std::map<uint32_t, Watch> watches_;
  // Those in the roster that have ended, or could not be watched.
  std::set<uint32_t> passed_over_;
  size_t locked_bytes_ = 0;
  bool has_new_thread_ = false;
  // Whose ring is being read.
  uint32_t current_id_ = 0;
  Watch* current_ = nullptr;
  std::vector<SymbolTask> tasks_;
  std::optional<SymbolWorker> symbols_;
  std::map<uint32_t, StackRun> runs_;
  uint64_t lost_records_ = 0;
  uint64_t unwatched_threads_ = 0;
  std::string why_unwatched_;
};

}  // namespace sightline::layer
