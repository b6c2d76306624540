#include "layer/gpu/query_slots.h"

#include <bit>

#include "layer/device.h"

namespace sightline::layer {

QuerySlots::~QuerySlots() {
  for (VkQueryPool pool : pools_) device_.next.vkDestroyQueryPool(device_.handle, pool, nullptr);
  g_budget.give_back(budget_taken_);
}

size_t QuerySlots::class_of(uint32_t count) {
  size_t index = 0;
  while (index + 1 < kSizes.size() && kSizes[index] < count) ++index;
  return index;
}

bool QuerySlots::grow(size_t size_class, MemoryBudget::Priority priority) {
  const uint32_t size = kSizes[size_class];
  const uint32_t slots = std::min(size * 128, 8192U);
  SizeClass& ranges = classes_[size_class];
  // Room for every range at once, so that giving one back cannot fail.
  ranges.free.reserve(std::bit_ceil(ranges.total + slots / size));
  pools_.reserve(std::bit_ceil(pools_.size() + 1));
  // What drivers typically keep for a query: its values and their availability.
  const size_t bytes = slots * sizeof(uint64_t) * (statistics_ != 0 ? values_per_slot() : 2);
  if (!g_budget.try_take(bytes, priority)) return false;
  const VkQueryPoolCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
      .queryType = statistics_ != 0 ? VK_QUERY_TYPE_PIPELINE_STATISTICS : VK_QUERY_TYPE_TIMESTAMP,
      .queryCount = slots,
      .pipelineStatistics = statistics_};
  VkQueryPool pool = VK_NULL_HANDLE;
  if (device_.next.vkCreateQueryPool(device_.handle, &info, nullptr, &pool) != VK_SUCCESS) {
    g_budget.give_back(bytes);
    return false;
  }
  budget_taken_ += bytes;
  pools_.push_back(pool);
  ranges.total += slots / size;
  for (uint32_t first = slots; first != 0; first -= size)
    ranges.free.push_back({pool, first - size, size, 0});
  return true;
}

std::optional<SlotRange> QuerySlots::take(uint32_t count, MemoryBudget::Priority priority) {
  const size_t size_class = class_of(count);
  const std::lock_guard lock(mutex_);
  std::vector<SlotRange>& free = classes_[size_class].free;
  if (free.empty() && !grow(size_class, priority)) return std::nullopt;
  const SlotRange range = free.back();
  free.pop_back();
  return range;
}

void QuerySlots::give_back(std::span<const SlotRange> ranges) noexcept {
  if (ranges.empty()) return;
  const std::lock_guard lock(mutex_);
  // Last first, so that the next recording gets them in the same order.
  for (auto range = ranges.rbegin(); range != ranges.rend(); ++range) {
    classes_[class_of(range->capacity)].free.push_back({range->pool, range->first, range->capacity, 0});
  }
}

}  // namespace sightline::layer
