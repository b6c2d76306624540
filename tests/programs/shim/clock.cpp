#include <algorithm>
#include <set>

#include "base/os/clock.h"
#include "base/os/process.h"
#include "shim/shim.h"

namespace sightline::shim {
namespace {

// A 19.2 MHz counter, as on many integrated GPUs.
constexpr float kNarrowPeriod = 52.083332F;

int64_t origin_ns;
std::mutex pools_mutex;
std::set<VkQueryPool> timestamp_pools;

float period() {
  return timestamp_bits() < 64 ? kNarrowPeriod : 1;
}

void get_properties(VkPhysicalDevice physical, VkPhysicalDeviceProperties* properties) {
  NEXT(vkGetPhysicalDeviceProperties)(physical, properties);
  properties->limits.timestampPeriod = period();
}

void get_properties2(VkPhysicalDevice physical, VkPhysicalDeviceProperties2* properties) {
  NEXT(vkGetPhysicalDeviceProperties2)(physical, properties);
  properties->properties.limits.timestampPeriod = period();
}

VkResult list_extensions(VkPhysicalDevice physical, const char* layer, uint32_t* count,
                         VkExtensionProperties* out) {
  uint32_t total = 0;
  NEXT(vkEnumerateDeviceExtensionProperties)(physical, layer, &total, nullptr);
  std::vector<VkExtensionProperties> all(total);
  NEXT(vkEnumerateDeviceExtensionProperties)(physical, layer, &total, all.data());
  std::erase_if(all, [](const auto& extension) { return is_hidden_extension(extension.extensionName); });
  if (has_display()) all.push_back({VK_GOOGLE_DISPLAY_TIMING_EXTENSION_NAME, 1});
  total = static_cast<uint32_t>(all.size());
  *count = out != nullptr ? std::min(*count, total) : total;
  if (out != nullptr) std::copy_n(all.begin(), *count, out);
  return *count < total ? VK_INCOMPLETE : VK_SUCCESS;
}

VkResult calibrate(VkDevice device, uint32_t count, const VkCalibratedTimestampInfoEXT* infos,
                   uint64_t* timestamps, uint64_t* deviation) {
  const VkResult result = NEXT(vkGetCalibratedTimestampsEXT)(device, count, infos, timestamps, deviation);
  const std::string fault = os::variable("SHIM_CALIBRATION");
  int64_t error = fault == "offset" ? 12 * os::kSecond : 0;
  if (fault == "vague") {
    *deviation = 2 * os::kSecond;
    error = static_cast<int64_t>(os::random_id() % *deviation) - os::kSecond;
  }
  for (uint32_t i = 0; i < count; ++i) {
    if (infos[i].timeDomain == VK_TIME_DOMAIN_DEVICE_EXT) timestamps[i] = fake_ticks(timestamps[i] + error);
  }
  return result;
}

VkResult create_pool(VkDevice device, const VkQueryPoolCreateInfo* info,
                     const VkAllocationCallbacks* allocator, VkQueryPool* pool) {
  const VkResult result = NEXT(vkCreateQueryPool)(device, info, allocator, pool);
  const std::lock_guard lock(pools_mutex);
  if (info->queryType == VK_QUERY_TYPE_TIMESTAMP) {
    timestamp_pools.insert(*pool);
  } else {
    timestamp_pools.erase(*pool);
  }
  return result;
}

VkResult get_results(VkDevice device, VkQueryPool pool, uint32_t first, uint32_t count, size_t size,
                     void* data, VkDeviceSize stride, VkQueryResultFlags flags) {
  // Lavapipe waits for its queue here even when told not to, which a real driver would not.
  const std::lock_guard lock(queue_mutex());
  if (device_is_lost()) return VK_ERROR_DEVICE_LOST;
  if ((flags & VK_QUERY_RESULT_WAIT_BIT) == 0 && queue_is_held()) return VK_NOT_READY;
  const VkResult result = NEXT(vkGetQueryPoolResults)(device, pool, first, count, size, data, stride, flags);
  if (is_timestamp_pool(pool)) fake_results(data, count, stride, flags);
  return result;
}

}  // namespace

bool clock_is_faked() {
  return timestamp_bits() < 64 || number_setting("SHIM_DRIFT_PPM") != 0;
}

bool is_hidden_extension(std::string_view name) {
  if (name == os::variable("SHIM_HIDDEN_EXTENSION")) return true;
  return name.ends_with("_calibrated_timestamps") && os::variable("SHIM_CALIBRATION") == "none";
}

void start_clock() {
  origin_ns = os::monotonic_ns() + number_setting("SHIM_WRAP_AFTER_MS") * os::kMillisecond;
  if (timestamp_bits() < 64) report("wrap_ns", origin_ns);
}

uint32_t timestamp_bits() {
  static const int64_t bits = number_setting("SHIM_TIMESTAMP_BITS");
  return bits > 0 ? bits : 64;
}

uint64_t fake_ticks(uint64_t nanoseconds) {
  static const double rate = (1 + static_cast<double>(number_setting("SHIM_DRIFT_PPM")) / 1e6) / period();
  const auto elapsed = static_cast<double>(static_cast<int64_t>(nanoseconds) - origin_ns);
  const auto ticks = static_cast<uint64_t>(static_cast<int64_t>(elapsed * rate));
  return timestamp_bits() < 64 ? ticks % (uint64_t{1} << timestamp_bits()) : ticks + origin_ns;
}

bool is_timestamp_pool(VkQueryPool pool) {
  const std::lock_guard lock(pools_mutex);
  return timestamp_pools.contains(pool);
}

void fake_results(void* data, uint32_t count, VkDeviceSize stride, VkQueryResultFlags flags) {
  if (!clock_is_faked() || (flags & VK_QUERY_RESULT_64_BIT) == 0) return;
  for (uint32_t i = 0; i < count; ++i) {
    auto* ticks = reinterpret_cast<uint64_t*>(static_cast<char*>(data) + i * stride);
    // Whatever is not a reading of the driver's clock was not written: the query is unavailable.
    const auto reading = static_cast<int64_t>(*ticks);
    if (reading > 0 && reading > origin_ns - 60 * os::kSecond && reading <= os::monotonic_ns())
      *ticks = fake_ticks(*ticks);
  }
}

std::vector<Hook> clock_hooks() {
  return {HOOK(vkGetPhysicalDeviceProperties, get_properties),
          HOOK(vkGetPhysicalDeviceProperties2, get_properties2),
          HOOK(vkEnumerateDeviceExtensionProperties, list_extensions),
          HOOK(vkGetCalibratedTimestampsEXT, calibrate),
          HOOK(vkCreateQueryPool, create_pool),
          HOOK(vkGetQueryPoolResults, get_results)};
}

}  // namespace sightline::shim
