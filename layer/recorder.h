// Puts records into the pool. A call costs two clock reads and one store into a block that its thread owns:
// no lock, allocation or system call.
#pragma once

#include "capture/pool/pool.h"
#include "layer/cpu_clock.h"
#include "layer/device_table.h"

namespace sightline::layer {

struct ThreadState {
  // Within the block: its first call, the next to be written, and the end.
  Call* first;
  Call* next;
  Call* limit;
  BlockHeader* block;
  uint32_t pool_generation;
  uint32_t id;
  // The running total of ticks spent blocked in Vulkan.
  uint64_t waited;
  // The part of it in acquire and present.
  uint64_t waited_for_display;
  // Waits that have timed out since one last succeeded.
  uint64_t timeouts;
};

extern constinit thread_local ThreadState t_thread;

uint32_t this_thread_id();

// The pool must stay until it is replaced here, which may only happen while the program has no instance.
void use_pool(const Pool* pool);
const Pool* current_pool();
void reset_recorder_in_forked_child();

// Counts the call as lost if it returns false.
bool renew_block(ThreadState& thread, uint64_t ticks) noexcept;

inline void record_call(ThreadState& thread, Function function, uint64_t start, uint64_t end,
                        uint64_t submission = 0) {
  const bool stale = thread.pool_generation != g_hot.pool_generation.load(std::memory_order_relaxed);
  if (stale || thread.next == thread.limit) [[unlikely]] {
    if (!renew_block(thread, end)) return;
  }
  Call* const call = thread.next++;
  // The writer's core read these lines last. Without this, each third call waits to get one back.
  __builtin_prefetch(call + 16, 1);
  *call = {start, end, static_cast<uint16_t>(function), submission};
  thread.block->committed.store(static_cast<uint32_t>((call + 1 - thread.first) * sizeof(Call)),
                                std::memory_order_release);
}

inline void record_call(Function function, uint64_t start, uint64_t end, uint64_t submission = 0) {
  record_call(t_thread, function, start, end, submission);
}

// Remembers where a thread's state is. In a library that is loaded at run time, finding a thread_local costs
// a call into the dynamic linker, which was a tenth of the time that tracing adds to a draw.
class ThreadStateCache {
 public:
  ThreadState& get() {
    // A new thread can get an ended one's thread pointer.
    if (owner_ != __builtin_thread_pointer() ||
        ended_threads_ != g_hot.ended_threads.load(std::memory_order_relaxed)) [[unlikely]] {
      refresh();
    }
    return *state_;
  }

 private:
  void refresh() noexcept;

  const void* owner_ = nullptr;
  ThreadState* state_ = nullptr;
  uint32_t ended_threads_ = 0;
};

// Each does nothing unless a capture is collecting.
void record_metadata(const meta::Metadata& metadata);
void count_lost_events(uint64_t count);
// To the user and into the capture.
void warn(const std::string& message);

class CallTimer {
 public:
  // Timed only when the launch asks for all calls.
  enum Optional : bool { kOptional };

  explicit CallTimer(Function function) : function_(function), start_(is_timing_calls() ? now_ticks() : 0) {}
  CallTimer(Function function, Optional /*unused*/)
      : function_(function), start_(g_hot.times_all_calls && is_timing_calls() ? now_ticks() : 0) {}

  void stop() const {
    if (start_ != 0) record_call(function_, start_, now_ticks());
  }

 private:
  Function function_;
  uint64_t start_;
};

}  // namespace sightline::layer
