// A thread's block of the pool, into which it writes its tasks in place. EventWriter makes the same entries,
// but copies each three times.
#pragma once

#include <new>

#include "capture/pool/event_entry.h"
#include "layer/recorder.h"

namespace sightline::layer {

class TaskBlock {
 public:
  TaskBlock() = default;
  TaskBlock(const TaskBlock&) = delete;
  ~TaskBlock() { seal(); }

  // While a capture is collecting. Neither text may be longer than kLongestEventText.
  [[gnu::always_inline]] void add(const PlatformEvent& event, std::string_view name,
                                  std::string_view domain) {
    const EntryHeader header{EntryType::kEvent,
                             static_cast<uint32_t>(sizeof(EventEntry) + name.size() + domain.size())};
    if (!is_current() || used_ + header.stride() > kBlockSize) [[unlikely]] {
      if (!renew(event.end)) return;
    }
    char* out = data_ + used_;
    // The service thread's core read these lines last.
    __builtin_prefetch(out + 512, 1);
    new (out) EntryHeader(header);
    new (out + sizeof header)
        EventEntry{event, {static_cast<uint16_t>(name.size()), static_cast<uint16_t>(domain.size()), 0}};
    char* texts = out + sizeof header + sizeof(EventEntry);
    domain.copy(texts + name.copy(texts, name.size()), domain.size());
    used_ += static_cast<uint32_t>(header.stride());
    block_->committed.store(used_, std::memory_order_release);
  }

  // The pool then takes the block back.
  void seal() {
    if (is_current()) Pool::seal(*block_);
    block_ = nullptr;
  }

 private:
  bool is_current() const {
    return block_ != nullptr && pool_generation_ == g_hot.pool_generation.load(std::memory_order_relaxed);
  }

  // Counts the event as lost if it returns false.
  [[gnu::noinline]] bool renew(uint64_t ticks) {
    seal();
    const Pool* pool = current_pool();
    if (pool == nullptr) return false;
    pool_generation_ = g_hot.pool_generation;
    block_ = pool->acquire(BlockKind::kPlatformEvents);
    if (block_ == nullptr) {
      pool->count_lost(1, ticks);
      return false;
    }
    data_ = pool->data_of(*block_);
    used_ = 0;
    return true;
  }

  BlockHeader* block_ = nullptr;
  char* data_ = nullptr;
  uint32_t used_ = 0;
  uint32_t pool_generation_ = 0;
};

}  // namespace sightline::layer
