#pragma once

#include <vulkan/vulkan_core.h>

#include <array>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "layer/memory_budget.h"

namespace sightline::layer {

struct Device;

// Consecutive timestamp queries in one pool.
struct SlotRange {
  VkQueryPool pool = VK_NULL_HANDLE;
  uint32_t first = 0;
  uint32_t capacity = 0;
  uint32_t used = 0;
};

// Lends out one device's timestamp queries. Any thread may use it.
class QuerySlots {
 public:
  explicit QuerySlots(const Device& device) : device_(device) {}
  ~QuerySlots();

  // At least `count` slots, up to the largest size. Nothing once the budget is spent.
  std::optional<SlotRange> take(uint32_t count, MemoryBudget::Priority priority);
  void give_back(std::span<const SlotRange> ranges) noexcept;

 private:
  // A batch's own two, a typical command buffer's, and a stretch of timed draws.
  static constexpr std::array<uint32_t, 3> kSizes = {2, 32, 512};

  struct SizeClass {
    std::vector<SlotRange> free;
    size_t total = 0;
  };

  static size_t class_of(uint32_t count);
  bool grow(size_t size_class, MemoryBudget::Priority priority);

  const Device& device_;
  std::mutex mutex_;
  std::array<SizeClass, kSizes.size()> classes_;
  std::vector<VkQueryPool> pools_;
  size_t budget_taken_ = 0;
};

}  // namespace sightline::layer
