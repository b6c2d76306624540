#pragma once

#include <vulkan/vulkan_core.h>

#include <array>
#include <bit>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "layer/memory_budget.h"

namespace sightline::layer {

struct Device;

// Consecutive queries in one pool.
struct SlotRange {
  VkQueryPool pool = VK_NULL_HANDLE;
  uint32_t first = 0;
  uint32_t capacity = 0;
  uint32_t used = 0;
};

// Lends out one device's queries of timestamps or, with `statistics`, of those. Any thread may use it.
class QuerySlots {
 public:
  explicit QuerySlots(const Device& device, VkQueryPipelineStatisticFlags statistics = 0)
      : device_(device), statistics_(statistics) {}
  ~QuerySlots();

  VkQueryPipelineStatisticFlags statistics() const { return statistics_; }
  // In the results of a statistics query: each count, and then whether they are available.
  uint32_t values_per_slot() const { return static_cast<uint32_t>(std::popcount(statistics_)) + 1; }
  // Most recordings need a few queries; one that needs more will need many.
  static uint32_t size_after(size_t ranges) { return ranges < 2 ? kSizes[1] : kSizes[2]; }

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
  VkQueryPipelineStatisticFlags statistics_;
  std::mutex mutex_;
  std::array<SizeClass, kSizes.size()> classes_;
  std::vector<VkQueryPool> pools_;
  size_t budget_taken_ = 0;
};

}  // namespace sightline::layer
