#include "layer/pipelines/driver_statistics.h"

#include "base/text.h"
#include "layer/device.h"
#include "layer/hooks/newer_vulkan.h"
#include "layer/pipelines/graphics_state.h"

namespace sightline::layer {
namespace {

size_t size_in_pipeline_chain(VkStructureType type) {
  if (type == VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR)
    return sizeof(VkPipelineCreateFlags2CreateInfoKHR);
  const ValueType* known = type_of_pipeline_struct(type);
  return known != nullptr ? known->size : 0;
}

// Unlike `enumerate`, for items that need their sType.
template <class Item, class Query>
std::vector<Item> list_typed(VkStructureType type, Query query) {
  constexpr uint32_t kMostItems = 256;
  uint32_t count = 0;
  if (query(&count, nullptr) != VK_SUCCESS) return {};
  count = std::min(count, kMostItems);
  std::vector<Item> items(count, Item{type});
  if (count == 0 || query(&count, items.data()) < VK_SUCCESS) return {};
  items.resize(std::min<size_t>(count, items.size()));
  return items;
}

std::string driver_text(const char (&text)[VK_MAX_DESCRIPTION_SIZE]) {
  return to_valid_utf8({text, strnlen(text, sizeof text)});
}

std::string statistic_text(const VkPipelineExecutableStatisticKHR& statistic) {
  switch (statistic.format) {
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR:
      return statistic.value.b32 != 0 ? "true" : "false";
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_INT64_KHR:
      return concat(statistic.value.i64);
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_FLOAT64_KHR:
      return shortest_decimal(statistic.value.f64);
    default:
      return concat(statistic.value.u64);
  }
}

}  // namespace

StatisticsRequest::StatisticsRequest() : chains_(size_in_pipeline_chain) {}

bool StatisticsRequest::add(const void*& chain, VkPipelineCreateFlags& flags) {
  constexpr VkPipelineCreateFlags kWanted = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR;
  const uint64_t given = pipeline_flags(chain, flags);
  if ((given & kWanted) != 0) return true;
  // A driver's cache may not hold the pipeline with statistics.
  if ((given & VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT) != 0 ||
      find_in_chain<void>(chain, VK_STRUCTURE_TYPE_PIPELINE_BINARY_INFO_KHR) != nullptr) {
    return false;
  }
  if (const auto* chained = find_in_chain<VkPipelineCreateFlags2CreateInfoKHR>(
          chain, VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR)) {
    auto* copy = chains_.copy_through(chain, chained);
    if (copy != nullptr) copy->flags |= kWanted;
    return copy != nullptr;
  }
  flags |= kWanted;
  return true;
}

std::vector<pipeline_meta::Property> read_driver_statistics(const Device& device, VkPipeline pipeline) {
  const VkPipelineInfoKHR whole{VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, nullptr, pipeline};
  const auto executables = list_typed<VkPipelineExecutablePropertiesKHR>(
      VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR, [&](uint32_t* count, auto items) {
        return device.next.vkGetPipelineExecutablePropertiesKHR(device.handle, &whole, count, items);
      });
  std::vector<pipeline_meta::Property> properties;
  for (uint32_t index = 0; index < executables.size(); ++index) {
    const VkPipelineExecutablePropertiesKHR& executable = executables[index];
    std::string group = driver_text(executable.name);
    const auto is_namesake = [&](const auto& other) { return driver_text(other.name) == group; };
    if (std::count_if(executables.begin(), executables.end(), is_namesake) > 1)
      group += concat(" ", index + 1);
    if (executable.subgroupSize != 0)
      properties.push_back({group, "Subgroup size", concat(executable.subgroupSize)});
    const VkPipelineExecutableInfoKHR which{VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, nullptr, pipeline,
                                            index};
    const auto statistics = list_typed<VkPipelineExecutableStatisticKHR>(
        VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR, [&](uint32_t* count, auto items) {
          return device.next.vkGetPipelineExecutableStatisticsKHR(device.handle, &which, count, items);
        });
    for (const VkPipelineExecutableStatisticKHR& statistic : statistics)
      properties.push_back({group, driver_text(statistic.name), statistic_text(statistic)});
  }
  return properties;
}

}  // namespace sightline::layer
