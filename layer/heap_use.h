#pragma once

#include <vulkan/vulkan_core.h>

#include <array>
#include <mutex>
#include <unordered_map>

namespace sightline::layer {

// What the program has allocated from each of one device's heaps. Any thread may use it.
class HeapUse {
 public:
  using Totals = std::array<uint64_t, VK_MAX_MEMORY_HEAPS>;

  void add(VkDeviceMemory memory, uint32_t heap, uint64_t size) {
    const std::lock_guard lock(mutex_);
    if (allocations_.try_emplace(memory, Allocation{heap, size}).second) totals_.at(heap) += size;
  }
  void remove(VkDeviceMemory memory) {
    const std::lock_guard lock(mutex_);
    if (const auto node = allocations_.extract(memory)) totals_[node.mapped().heap] -= node.mapped().size;
  }
  Totals totals() const {
    const std::lock_guard lock(mutex_);
    return totals_;
  }

 private:
  struct Allocation {
    uint32_t heap;
    uint64_t size;
  };

  mutable std::mutex mutex_;
  std::unordered_map<VkDeviceMemory, Allocation> allocations_;
  Totals totals_{};
};

}  // namespace sightline::layer
