#include <algorithm>
#include <atomic>
#include <map>
#include <type_traits>

#include "shim/shim.h"
#include "shim/signals.h"

namespace sightline::shim {
namespace {

// A dispatchable handle points to the loader's table.
struct FakeQueue {
  void* loader_table;
};

FakeQueue fake_queues[4][2];
VkQueue real_queue;
std::atomic<bool> lost;
// The highest value that any batch has waited for.
std::map<VkSemaphore, uint64_t> awaited;

std::vector<VkQueueFamilyProperties> families() {
  constexpr VkQueueFlags kTransfer = VK_QUEUE_TRANSFER_BIT;
  constexpr VkQueueFlags kCompute = kTransfer | VK_QUEUE_COMPUTE_BIT;
  constexpr VkQueueFlags kGraphics = kCompute | VK_QUEUE_GRAPHICS_BIT;
  constexpr VkExtent3D kTexel{1, 1, 1};
  const uint32_t bits = timestamp_bits();
  if (number_setting("SHIM_QUEUES") == 0) return {{kGraphics, 1, bits, kTexel}};
  return {{kGraphics, 2, bits, kTexel},
          {kCompute, 1, bits, kTexel},
          {kTransfer, 1, bits, kTexel},
          {kCompute, 1, 0, kTexel}};
}

void get_families(VkPhysicalDevice /*physical*/, uint32_t* count, VkQueueFamilyProperties* out) {
  const auto all = families();
  *count = std::min<size_t>(out != nullptr ? *count : UINT32_MAX, all.size());
  if (out != nullptr) std::copy_n(all.begin(), *count, out);
}

void get_families2(VkPhysicalDevice /*physical*/, uint32_t* count, VkQueueFamilyProperties2* out) {
  const auto all = families();
  *count = std::min<size_t>(out != nullptr ? *count : UINT32_MAX, all.size());
  for (uint32_t i = 0; out != nullptr && i < *count; ++i) out[i].queueFamilyProperties = all[i];
}

void get_queue(VkDevice device, uint32_t family, uint32_t index, VkQueue* queue) {
  NEXT(vkGetDeviceQueue)(device, 0, 0, &real_queue);
  fake_queues[family][index].loader_table = *reinterpret_cast<void**>(device);
  *reinterpret_cast<void**>(real_queue) = *reinterpret_cast<void**>(device);
  *queue = reinterpret_cast<VkQueue>(&fake_queues[family][index]);
}

void get_queue2(VkDevice device, const VkDeviceQueueInfo2* info, VkQueue* queue) {
  get_queue(device, info->queueFamilyIndex, info->queueIndex, queue);
}

VkResult create_command_pool(VkDevice device, const VkCommandPoolCreateInfo* info,
                             const VkAllocationCallbacks* allocator, VkCommandPool* pool) {
  VkCommandPoolCreateInfo real = *info;
  real.queueFamilyIndex = 0;
  return NEXT(vkCreateCommandPool)(device, &real, allocator, pool);
}

std::vector<VkCommandBuffer> buffers_of(const VkSubmitInfo& batch) {
  return {batch.pCommandBuffers, batch.pCommandBuffers + batch.commandBufferCount};
}

std::vector<VkCommandBuffer> buffers_of(const VkSubmitInfo2& batch) {
  std::vector<VkCommandBuffer> buffers(batch.commandBufferInfoCount);
  for (size_t i = 0; i < buffers.size(); ++i) buffers[i] = batch.pCommandBufferInfos[i].commandBuffer;
  return buffers;
}

void note_wait(VkSemaphore semaphore, uint64_t value) {
  if (value > 0) awaited[semaphore] = std::max(awaited[semaphore], value);
}

void note_waits(const VkSubmitInfo& batch) {
  const auto* values = static_cast<const VkTimelineSemaphoreSubmitInfo*>(batch.pNext);
  if (values == nullptr || values->sType != VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO) return;
  for (uint32_t i = 0; i < values->waitSemaphoreValueCount; ++i) {
    note_wait(batch.pWaitSemaphores[i], values->pWaitSemaphoreValues[i]);
  }
}

void note_waits(const VkSubmitInfo2& batch) {
  for (uint32_t i = 0; i < batch.waitSemaphoreInfoCount; ++i) {
    note_wait(batch.pWaitSemaphoreInfos[i].semaphore, batch.pWaitSemaphoreInfos[i].value);
  }
}

void destroy_semaphore(VkDevice device, VkSemaphore semaphore, const VkAllocationCallbacks* allocator) {
  const std::lock_guard lock(queue_mutex());
  awaited.erase(semaphore);
  forget_presents_of(semaphore);
  NEXT(vkDestroySemaphore)(device, semaphore, allocator);
}

template <class Function, class Info>
VkResult submit_through(Function next, uint32_t count, const Info* batches, VkFence fence) {
  const std::lock_guard lock(queue_mutex());
  if (lost) return VK_ERROR_DEVICE_LOST;
  for (uint32_t i = 0; i < count; ++i) {
    if constexpr (std::is_same_v<Info, VkSubmitInfo>) {
      if (!accept_signals(batches[i])) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    }
    check_gaps(buffers_of(batches[i]));
    note_waits(batches[i]);
  }
  if (!clock_is_faked()) return next(real_queue, count, batches, fence);
  // Copied timestamps can be changed only after the work, and must be before its fence signals.
  for (uint32_t i = 0; i < count; ++i) {
    if (const VkResult result = next(real_queue, 1, &batches[i], VK_NULL_HANDLE); result < 0) return result;
    NEXT(vkQueueWaitIdle)(real_queue);
    fake_copied_results(buffers_of(batches[i]));
  }
  return next(real_queue, 0, nullptr, fence);
}

VkResult submit(VkQueue /*queue*/, uint32_t count, const VkSubmitInfo* batches, VkFence fence) {
  return submit_through(NEXT(vkQueueSubmit), count, batches, fence);
}

VkResult submit2(VkQueue /*queue*/, uint32_t count, const VkSubmitInfo2* batches, VkFence fence) {
  return submit_through(NEXT(vkQueueSubmit2), count, batches, fence);
}

template <class Handle>
VkResult wait_idle(Handle /*queue_or_device*/) {
  const std::lock_guard lock(queue_mutex());
  return lost ? VK_ERROR_DEVICE_LOST : NEXT(vkDeviceWaitIdle)(current_device());
}

VkResult wait_for_fences(VkDevice device, uint32_t count, const VkFence* fences, VkBool32 all,
                         uint64_t timeout) {
  return lost ? VK_ERROR_DEVICE_LOST : NEXT(vkWaitForFences)(device, count, fences, all, timeout);
}

VkResult get_fence_status(VkDevice device, VkFence fence) {
  return lost ? VK_ERROR_DEVICE_LOST : NEXT(vkGetFenceStatus)(device, fence);
}

void insert_label(VkQueue queue, const VkDebugUtilsLabelEXT* label) {
  if (std::string_view(label->pLabelName) != kLoseDeviceLabel) return;
  wait_idle(queue);
  lost = true;
}

// The driver is shown no labels or names: it does not know the fake queues, and older ones crash on odd
// labels.
template <class Handle>
void begin_label(Handle /*queue_or_buffer*/, const VkDebugUtilsLabelEXT* /*label*/) {}

template <class Handle>
void end_label(Handle /*queue_or_buffer*/) {}

VkResult set_name(VkDevice /*device*/, const VkDebugUtilsObjectNameInfoEXT* /*info*/) {
  return VK_SUCCESS;
}

}  // namespace

std::mutex& queue_mutex() {
  static std::mutex mutex;
  return mutex;
}

VkQueue driver_queue() {
  return real_queue;
}

bool device_is_lost() {
  return lost;
}

bool queue_is_held() {
  return std::any_of(awaited.begin(), awaited.end(), [](const auto& wait) {
    uint64_t value = 0;
    NEXT(vkGetSemaphoreCounterValue)(current_device(), wait.first, &value);
    return value < wait.second;
  });
}

std::vector<Hook> queue_hooks() {
  return {HOOK(vkGetPhysicalDeviceQueueFamilyProperties, get_families),
          HOOK(vkGetPhysicalDeviceQueueFamilyProperties2, get_families2),
          HOOK(vkGetDeviceQueue, get_queue),
          HOOK(vkGetDeviceQueue2, get_queue2),
          HOOK(vkCreateCommandPool, create_command_pool),
          HOOK(vkQueueSubmit, submit),
          HOOK(vkQueueSubmit2, submit2),
          HOOK(vkQueueWaitIdle, wait_idle<VkQueue>),
          HOOK(vkDeviceWaitIdle, wait_idle<VkDevice>),
          HOOK(vkDestroySemaphore, destroy_semaphore),
          HOOK(vkWaitForFences, wait_for_fences),
          HOOK(vkGetFenceStatus, get_fence_status),
          HOOK(vkQueueInsertDebugUtilsLabelEXT, insert_label),
          HOOK(vkQueueBeginDebugUtilsLabelEXT, begin_label<VkQueue>),
          HOOK(vkCmdBeginDebugUtilsLabelEXT, begin_label<VkCommandBuffer>),
          HOOK(vkQueueEndDebugUtilsLabelEXT, end_label<VkQueue>),
          HOOK(vkCmdEndDebugUtilsLabelEXT, end_label<VkCommandBuffer>),
          HOOK(vkSetDebugUtilsObjectNameEXT, set_name)};
}

}  // namespace sightline::shim
