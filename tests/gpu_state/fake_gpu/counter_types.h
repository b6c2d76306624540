// The hardware counters that the fake GPU offers.
#pragma once

#include <vulkan/vulkan.h>

#include <iterator>
#include <span>
#include <string_view>

namespace sightline::fake_gpu {

struct CounterType {
  std::string_view name;
  VkPerformanceCounterUnitKHR unit;
  VkPerformanceCounterStorageKHR storage;
  // The hardware's settings that it needs, a bit for each. Each setting is a pass.
  uint32_t settings = 1;
  VkPerformanceCounterScopeKHR scope = VK_PERFORMANCE_COUNTER_SCOPE_COMMAND_KHR;
};

constexpr auto kGeneric = VK_PERFORMANCE_COUNTER_UNIT_GENERIC_KHR;
constexpr auto kUint64 = VK_PERFORMANCE_COUNTER_STORAGE_UINT64_KHR;
enum CounterIndex : uint32_t {
  kDraws,
  kDispatches,
  kExecution,
  kBusy,
  kBandwidth,
  kRival,
  kTwoPasses,
  kWholeBuffer
};
constexpr CounterType kCounterTypes[] = {
    {"Draws", kGeneric, kUint64},
    {"Dispatches", kGeneric, VK_PERFORMANCE_COUNTER_STORAGE_UINT32_KHR},
    {"Execution", kGeneric, VK_PERFORMANCE_COUNTER_STORAGE_INT32_KHR},
    {"GPU Busy", VK_PERFORMANCE_COUNTER_UNIT_PERCENTAGE_KHR, VK_PERFORMANCE_COUNTER_STORAGE_FLOAT32_KHR},
    {"Bandwidth", VK_PERFORMANCE_COUNTER_UNIT_BYTES_PER_SECOND_KHR,
     VK_PERFORMANCE_COUNTER_STORAGE_FLOAT64_KHR},
    {"Rival", kGeneric, kUint64, 2},
    {"Two passes", kGeneric, kUint64, 3},
    {"Whole buffer", kGeneric, VK_PERFORMANCE_COUNTER_STORAGE_INT64_KHR, 1,
     VK_PERFORMANCE_COUNTER_SCOPE_COMMAND_BUFFER_KHR}};

inline VkResult list_counters(VkPhysicalDevice, uint32_t, uint32_t* count, VkPerformanceCounterKHR* counters,
                              VkPerformanceCounterDescriptionKHR* descriptions) {
  if (counters == nullptr && descriptions == nullptr) *count = std::size(kCounterTypes);
  for (uint32_t i = 0; i < *count; ++i) {
    const CounterType& type = kCounterTypes[i];
    if (counters != nullptr)
      counters[i] = {counters[i].sType, counters[i].pNext, type.unit, type.scope, type.storage};
    if (descriptions == nullptr) continue;
    descriptions[i] = {descriptions[i].sType, descriptions[i].pNext, 0, "", "Fakes", "What the fake counts"};
    type.name.copy(descriptions[i].name, type.name.size());
  }
  return VK_SUCCESS;
}

inline void count_passes(VkPhysicalDevice, const VkQueryPoolPerformanceCreateInfoKHR* info,
                         uint32_t* passes) {
  uint32_t settings = 0;
  for (const uint32_t index : std::span(info->pCounterIndices, info->counterIndexCount))
    settings |= kCounterTypes[index].settings;
  *passes = settings == 3 ? 2 : 1;
}

}  // namespace sightline::fake_gpu
