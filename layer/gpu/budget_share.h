#pragma once

#include <algorithm>
#include <vector>

#include "layer/failure.h"
#include "layer/memory_budget.h"

namespace sightline::layer {

// These give way to single commands, so that a frame that does not fit is still listed whole.
constexpr MemoryBudget::Priority kStatisticsPriority{3};
constexpr MemoryBudget::Priority kArgumentsPriority{4};

// What one owner's lists have taken from the budget.
class BudgetShare {
 public:
  BudgetShare() = default;
  BudgetShare(const BudgetShare&) = delete;
  ~BudgetShare() { g_budget.give_back(taken_); }

  template <class Item>
  bool make_room(std::vector<Item>& items, size_t more, MemoryBudget::Priority priority) noexcept {
    if (items.size() + more <= items.capacity()) [[likely]]
      return true;
    const size_t capacity = std::max(items.capacity() + items.capacity() / 2, items.size() + more + 8);
    const size_t bytes = (capacity - items.capacity()) * sizeof(Item);
    if (!g_budget.try_take(bytes, priority)) return false;
    taken_ += bytes;
    return guarded([&] { items.reserve(capacity); });
  }

  template <class Item>
  void release(std::vector<Item>& items) noexcept {
    const size_t bytes = items.capacity() * sizeof(Item);
    items = std::vector<Item>();
    g_budget.give_back(bytes);
    taken_ -= bytes;
  }

 private:
  size_t taken_ = 0;
};

}  // namespace sightline::layer
