#include "layer/recorder.h"

#include <mutex>

#include "base/os/process.h"
#include "layer/failure.h"

namespace sightline::layer {

constinit thread_local ThreadState t_thread{};

namespace {

struct SharedState {
  // Keeps the pool in place for those who hold no instance: ending threads and the service thread.
  std::mutex mutex;
  Journal metadata{BlockKind::kMetadata};
};

constinit std::atomic<const Pool*> g_pool{nullptr};

SharedState& shared() {
  static auto* state = new SharedState;
  return *state;
}

void seal_own_block(ThreadState& thread) {
  if (thread.block != nullptr && thread.pool_generation == g_hot.pool_generation) Pool::seal(*thread.block);
  thread.block = nullptr;
  thread.next = thread.limit = nullptr;
}

void on_thread_exit(void* /*unused*/) {
  const std::lock_guard lock(shared().mutex);
  seal_own_block(t_thread);
  ++g_hot.ended_threads;
}

void watch_for_thread_exit() {
  static const os::ThreadExitHook hook(on_thread_exit);
  hook.enroll_this_thread();
}

}  // namespace

uint32_t this_thread_id() {
  if (t_thread.id == 0) t_thread.id = os::thread_id();
  return t_thread.id;
}

void use_pool(const Pool* pool) {
  const std::lock_guard lock(shared().mutex);
  shared().metadata = Journal(BlockKind::kMetadata);
  g_pool = pool;
  ++g_hot.pool_generation;
}

const Pool* current_pool() {
  return g_pool;
}

void reset_recorder_in_forked_child() {
  // Another thread of the parent may have held the mutex.
  new (&shared()) SharedState;
  g_pool = nullptr;
  ++g_hot.pool_generation;
  ++g_hot.ended_threads;
  t_thread = {};
}

void ThreadStateCache::refresh() noexcept {
  watch_for_thread_exit();
  owner_ = __builtin_thread_pointer();
  state_ = &t_thread;
  ended_threads_ = g_hot.ended_threads;
}

bool renew_block(ThreadState& thread, uint64_t ticks) noexcept {
  seal_own_block(thread);
  const Pool* pool = g_pool;
  if (pool == nullptr) return false;
  // A thread's name fits into a string without an allocation.
  if (pool->has_room_for(BlockKind::kCalls)) {
    thread.block = pool->acquire(BlockKind::kCalls, this_thread_id(), os::thread_name());
  }
  if (thread.block == nullptr) {
    pool->count_lost(1, ticks);
    return false;
  }
  thread.first = thread.next = reinterpret_cast<Call*>(pool->data_of(*thread.block));
  thread.limit = thread.first + kBlockSize / sizeof(Call);
  thread.pool_generation = g_hot.pool_generation;
  watch_for_thread_exit();
  return true;
}

void record_metadata(const meta::Metadata& metadata) {
  if (g_hot.collecting == 0) return;
  const std::string bytes = meta::encode(metadata);
  const std::lock_guard lock(shared().mutex);
  const Pool* pool = g_pool;
  if (pool != nullptr && !shared().metadata.append(*pool, EntryType::kMetadata, bytes))
    pool->count_lost(1, now_ticks());
}

void count_lost_events(uint64_t count) {
  if (const Pool* pool = g_pool; pool != nullptr && count != 0 && g_hot.collecting != 0)
    pool->count_lost(count, now_ticks());
}

void warn(const std::string& message) {
  log::warning(message);
  record_metadata({.warnings = {message}});
}

}  // namespace sightline::layer
