#include "layer/gpu/command_pools.h"

#include "layer/device.h"

namespace sightline::layer {

CommandPools::~CommandPools() {
  for (const auto& [handle, pool] : pools_) {
    for (const auto& [buffer, state] : pool.buffers) g_command_buffers.erase(buffer);
  }
}

CommandPools::Pool* CommandPools::find(VkCommandPool handle) {
  const std::lock_guard lock(mutex_);
  const auto found = pools_.find(handle);
  return found != pools_.end() ? &found->second : nullptr;
}

void CommandPools::forget(VkCommandBuffer buffer) {
  g_command_buffers.erase(buffer);
  device_.objects.forget(VK_OBJECT_TYPE_COMMAND_BUFFER, id_of(buffer));
}

void CommandPools::add(VkCommandPool handle, const VkCommandPoolCreateInfo& info) {
  const QueueFamily family = device_.capabilities.families.at(info.queueFamilyIndex);
  const bool has_dynamic_rendering =
      device_.next.vkCmdBeginRendering != nullptr || device_.next.vkCmdBeginRenderingKHR != nullptr;
  const std::lock_guard lock(mutex_);
  pools_[handle].traits = {
      .timed = family.timing != Timing::kNone && (info.flags & VK_COMMAND_POOL_CREATE_PROTECTED_BIT) == 0,
      .host_read = family.timing == Timing::kHostRead,
      .may_suspend_passes = has_dynamic_rendering && (family.flags & VK_QUEUE_GRAPHICS_BIT) != 0};
}

void CommandPools::remove(VkCommandPool handle) {
  std::unique_lock lock(mutex_);
  const auto removed = pools_.extract(handle);
  lock.unlock();
  if (!removed) return;
  for (const auto& [buffer, state] : removed.mapped().buffers) forget(buffer);
}

void CommandPools::reset(VkCommandPool handle) {
  Pool* pool = find(handle);
  if (pool == nullptr) return;
  for (auto& [buffer, state] : pool->buffers) state.reset();
}

void CommandPools::add_buffers(const VkCommandBufferAllocateInfo& info, const VkCommandBuffer* handles) {
  Pool* pool = find(info.commandPool);
  if (pool == nullptr) return;
  const bool secondary = info.level == VK_COMMAND_BUFFER_LEVEL_SECONDARY;
  for (VkCommandBuffer buffer : std::span(handles, info.commandBufferCount)) {
    g_command_buffers.insert(
        buffer, &pool->buffers.try_emplace(buffer, device_, buffer, pool->traits, secondary).first->second);
  }
}

void CommandPools::remove_buffers(VkCommandPool handle, std::span<const VkCommandBuffer> buffers) {
  Pool* pool = find(handle);
  if (pool == nullptr) return;
  for (VkCommandBuffer buffer : buffers) {
    if (buffer == VK_NULL_HANDLE) continue;
    forget(buffer);
    pool->buffers.erase(buffer);
  }
}

}  // namespace sightline::layer
