#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace sightline::layer {

// Caps what grows with the program's work outside the pool: recorded commands, query slots and results.
class MemoryBudget {
 public:
  // The eighths of the budget that each may fill. Single commands leave room for passes and labels, and
  // those for what a batch needs to stay valid and to bring any result back.
  enum class Priority : uint8_t { kDetail = 5, kStructure = 6, kEssential = 8 };

  void set_limit(size_t bytes) { limit_ = bytes; }

  bool try_take(size_t bytes, Priority priority) {
    const size_t limit = limit_ / 8 * static_cast<size_t>(priority);
    size_t used = used_.load(std::memory_order_relaxed);
    do {
      if (used + bytes > limit) return false;
    } while (!used_.compare_exchange_weak(used, used + bytes, std::memory_order_relaxed));
    return true;
  }
  void give_back(size_t bytes) { used_.fetch_sub(bytes, std::memory_order_relaxed); }

 private:
  size_t limit_ = 0;
  std::atomic<size_t> used_{0};
};

inline constinit MemoryBudget g_budget;

}  // namespace sightline::layer
