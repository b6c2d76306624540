// Which of a queue family's hardware counters a launch gets.
#pragma once

#include <vulkan/vulkan_core.h>

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sightline::layer {

struct HardwareCounter {
  // The driver's.
  uint32_t index = 0;
  std::string name;
  std::string description;
  VkPerformanceCounterUnitKHR unit{};
  VkPerformanceCounterStorageKHR storage{};
  // Its query must be the buffer's first command and its last.
  bool spans_whole_buffer = false;
};

struct CounterChoice {
  std::vector<HardwareCounter> chosen;
  // A sentence for each name that is left out.
  std::vector<std::string> omissions;
};

using PassCounter = std::function<uint32_t(std::span<const uint32_t> indices)>;

// `wish` has names with commas, in any case; "default" stands for the driver's first ones. Earlier names win
// where all would need several passes.
CounterChoice choose_counters(std::span<const HardwareCounter> offered, std::string_view wish,
                              bool may_suspend_passes, const PassCounter& passes_for);

// Such as "GPU Busy (%)".
std::string name_with_unit(const HardwareCounter& counter);

}  // namespace sightline::layer
