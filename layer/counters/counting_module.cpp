#include "layer/counters/counting_module.h"

#include "base/text.h"
#include "layer/gpu_state/watching_hook.h"
#include "layer/recorder.h"

namespace sightline::layer {
namespace {

// No performance query may be active around vkCmdExecuteCommands.
constexpr std::string_view kWithSecondaries = "may execute secondary ones";

}  // namespace

CountingModule::~CountingModule() {
  buffers_.clear();
  pools_.clear();
  if (holds_lock_) device_->next.vkReleaseProfilingLockKHR(device_->handle);
}

void CountingModule::start(Device& device) {
  device_ = &device;
  for (const std::string& note : plan_.notes) notes_.add(note);
  if (plan_.counters.empty()) return;
  // It must be held from before any buffer with a query is begun until none is left. Nobody waits for it.
  const VkAcquireProfilingLockInfoKHR lock{VK_STRUCTURE_TYPE_ACQUIRE_PROFILING_LOCK_INFO_KHR};
  holds_lock_ = device.next.vkAcquireProfilingLockKHR != nullptr && device.next.vkResetQueryPool != nullptr &&
                device.next.vkAcquireProfilingLockKHR(device.handle, &lock) == VK_SUCCESS;
  if (!holds_lock_) {
    return notes_.add(concat(
        "There are no hardware counters: the driver refuses its profiling lock. ",
        plan_.how_to_unlock.empty() ? "Close any other profiler, and launch again." : plan_.how_to_unlock));
  }
  for (const auto& [family, counters] : plan_.counters) {
    if (auto pool = CounterPool::create(device, family, counters, notes_)) {
      pools_.emplace(family, std::move(pool));
    } else {
      notes_.add(
          concat("Queue family ", family, " has no hardware counters: the driver refuses a pool for them."));
    }
  }
  inner_ = device.exposed;
  install_hooks(device.exposed);
}

void CountingModule::install_hooks(DeviceTable& table) {
  using Self = CountingModule;
  using T = DeviceTable;
  watch_after<Self, &Self::after_create_pool, &T::vkCreateCommandPool>(table);
  watch_before<Self, &Self::before_destroy_pool, &T::vkDestroyCommandPool>(table);
  watch_after<Self, &Self::after_allocate, &T::vkAllocateCommandBuffers>(table);
  watch_before<Self, &Self::before_free, &T::vkFreeCommandBuffers>(table);
  watch_after<Self, &Self::after_create_pass<VkRenderPassCreateInfo>, &T::vkCreateRenderPass>(table);
  watch_after<Self, &Self::after_create_pass<VkRenderPassCreateInfo2>, &T::vkCreateRenderPass2,
              &T::vkCreateRenderPass2KHR>(table);
  watch_before<Self, &Self::before_destroy_pass, &T::vkDestroyRenderPass>(table);
  watch_after<Self, &Self::after_begin, &T::vkBeginCommandBuffer>(table);
  watch_before<Self, &Self::before_end, &T::vkEndCommandBuffer>(table);
  watch_before<Self, &Self::before_pass, &T::vkCmdBeginRenderPass>(table);
  watch_before<Self, &Self::before_pass2, &T::vkCmdBeginRenderPass2, &T::vkCmdBeginRenderPass2KHR>(table);
  watch_before<Self, &Self::before_rendering, &T::vkCmdBeginRendering, &T::vkCmdBeginRenderingKHR>(table);
  watch_before<Self, &Self::before_secondaries, &T::vkCmdExecuteCommands>(table);
  if (!plan_.may_suspend_passes) return;
  // The work that can lie outside a render pass.
  watch_before<Self, &Self::before_work, &T::vkCmdDispatch, &T::vkCmdDispatchIndirect, &T::vkCmdDispatchBase,
               &T::vkCmdDispatchBaseKHR, &T::vkCmdCopyBuffer, &T::vkCmdCopyBuffer2, &T::vkCmdCopyBuffer2KHR,
               &T::vkCmdCopyImage, &T::vkCmdCopyImage2, &T::vkCmdCopyImage2KHR, &T::vkCmdCopyBufferToImage,
               &T::vkCmdCopyBufferToImage2, &T::vkCmdCopyBufferToImage2KHR, &T::vkCmdCopyImageToBuffer,
               &T::vkCmdCopyImageToBuffer2, &T::vkCmdCopyImageToBuffer2KHR, &T::vkCmdBlitImage,
               &T::vkCmdBlitImage2, &T::vkCmdBlitImage2KHR, &T::vkCmdResolveImage, &T::vkCmdResolveImage2,
               &T::vkCmdResolveImage2KHR, &T::vkCmdUpdateBuffer, &T::vkCmdFillBuffer,
               &T::vkCmdClearColorImage, &T::vkCmdClearDepthStencilImage, &T::vkCmdTraceRaysKHR,
               &T::vkCmdTraceRaysIndirectKHR, &T::vkCmdTraceRaysIndirect2KHR,
               &T::vkCmdBuildAccelerationStructuresKHR, &T::vkCmdBuildAccelerationStructuresIndirectKHR,
               &T::vkCmdCopyAccelerationStructureKHR>(table);
}

void CountingModule::write(BlobWriter& writer) {
  meta::Metadata metadata;
  if (noted_capture_ != writer.capture()) {
    written_notes_ = 0;
    for (const auto& [family, pool] : pools_) {
      std::string names;
      for (const HardwareCounter& counter : plan_.counters.at(family))
        names += concat(names.empty() ? "" : ", ", name_with_unit(counter));
      metadata.facts.push_back({"Hardware counters", names});
    }
  }
  metadata.warnings = notes_.since(written_notes_);
  if (!metadata.facts.empty() || !metadata.warnings.empty()) record_metadata(metadata);
  written_notes_ += metadata.warnings.size();
  noted_capture_ = writer.capture();
}

// A short program can destroy its device before the service thread has come round.
bool CountingModule::has_unwritten(uint32_t capture) {
  return noted_capture_ != capture || !notes_.since(written_notes_).empty();
}

// Vulkan gives each buffer to one thread at a time, so its state needs no lock.
CountingModule::Buffer* CountingModule::find(VkCommandBuffer handle) {
  const std::lock_guard lock(mutex_);
  const auto found = buffers_.find(handle);
  return found != buffers_.end() ? &found->second : nullptr;
}

void CountingModule::begin_query(VkCommandBuffer handle, Buffer& buffer) {
  buffer.is_waiting = false;
  if (CommandBuffer* state = find_command_buffer(handle)) buffer.query = buffer.pool->begin(*state);
}

// A count of only a part of the buffer would pass for the whole.
void CountingModule::give_up(VkCommandBuffer handle, Buffer& buffer, std::string_view which_buffers) {
  if (!std::exchange(buffer.is_waiting, false) && !buffer.query) return;
  if (const auto query = std::exchange(buffer.query, nullptr))
    buffer.pool->end(*find_command_buffer(handle), query, false);
  notes_.add(concat("Command buffers that ", which_buffers,
                    " have no hardware counters: Vulkan allows no query around them."));
}

void CountingModule::after_create_pool(VkDevice, const VkCommandPoolCreateInfo* info, Allocator,
                                       VkCommandPool* pool) {
  const auto counted = pools_.find(info->queueFamilyIndex);
  if (counted == pools_.end() || (info->flags & VK_COMMAND_POOL_CREATE_PROTECTED_BIT) != 0) return;
  const std::lock_guard lock(mutex_);
  command_pools_[*pool] = counted->second.get();
}

void CountingModule::before_destroy_pool(VkDevice, VkCommandPool pool, Allocator) {
  const std::lock_guard lock(mutex_);
  if (command_pools_.erase(pool) != 0)
    std::erase_if(buffers_, [&](const auto& buffer) { return buffer.second.owner == pool; });
}

void CountingModule::after_allocate(VkDevice, const VkCommandBufferAllocateInfo* info,
                                    VkCommandBuffer* handles) {
  if (info->level == VK_COMMAND_BUFFER_LEVEL_SECONDARY) {
    has_secondaries_ = true;
    return;
  }
  const std::lock_guard lock(mutex_);
  const auto pool = command_pools_.find(info->commandPool);
  for (uint32_t i = 0; i < info->commandBufferCount && pool != command_pools_.end(); ++i)
    buffers_[handles[i]] = {info->commandPool, pool->second};
}

void CountingModule::before_free(VkDevice, VkCommandPool, uint32_t count, const VkCommandBuffer* handles) {
  const std::lock_guard lock(mutex_);
  for (VkCommandBuffer handle : std::span(handles, count)) buffers_.erase(handle);
}

template <class Info>
void CountingModule::after_create_pass(VkDevice, const Info* info, Allocator, VkRenderPass* pass) {
  const std::lock_guard lock(mutex_);
  if (info->subpassCount > 1) passes_with_subpasses_.insert(*pass);
}

void CountingModule::before_destroy_pass(VkDevice, VkRenderPass pass, Allocator) {
  const std::lock_guard lock(mutex_);
  passes_with_subpasses_.erase(pass);
}

void CountingModule::after_begin(VkCommandBuffer handle, const VkCommandBufferBeginInfo* info) {
  Buffer* buffer = find(handle);
  if (buffer == nullptr) return;
  buffer->query.reset();
  buffer->is_waiting = true;
  if ((info->flags & VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT) != 0) {
    // Nothing could reset the query between two executions that are pending together.
    give_up(handle, *buffer, "are for simultaneous use");
  } else if (has_secondaries_ && buffer->pool->spans_whole_buffers()) {
    give_up(handle, *buffer, kWithSecondaries);
  } else if (!plan_.may_suspend_passes) {
    // Otherwise the buffer may go on to resume a pass, and nothing may come before that.
    begin_query(handle, *buffer);
  }
}

void CountingModule::before_end(VkCommandBuffer handle) {
  Buffer* buffer = find(handle);
  if (buffer != nullptr && buffer->query)
    buffer->pool->end(*find_command_buffer(handle), std::exchange(buffer->query, nullptr), true);
}

void CountingModule::before_work(VkCommandBuffer handle) {
  if (Buffer* buffer = find(handle); buffer != nullptr && buffer->is_waiting) begin_query(handle, *buffer);
}

void CountingModule::before_pass(VkCommandBuffer handle, const VkRenderPassBeginInfo* info,
                                 VkSubpassContents contents) {
  Buffer* buffer = find(handle);
  if (buffer == nullptr) return;
  // The query cannot end inside the pass, and what later subpasses will hold is not known yet.
  const auto has_later_subpasses = [&] {
    const std::lock_guard lock(mutex_);
    return passes_with_subpasses_.contains(info->renderPass);
  };
  if (contents != VK_SUBPASS_CONTENTS_INLINE) give_up(handle, *buffer, kWithSecondaries);
  // One that must span the buffer cannot end here either. It was begun because the program had no
  // secondaries.
  if (!buffer->pool->spans_whole_buffers() && has_later_subpasses())
    give_up(handle, *buffer, "have several subpasses, and so may execute secondary ones,");
  if (buffer->is_waiting) begin_query(handle, *buffer);
}

void CountingModule::before_pass2(VkCommandBuffer handle, const VkRenderPassBeginInfo* info,
                                  const VkSubpassBeginInfo* subpass) {
  before_pass(handle, info, subpass->contents);
}

void CountingModule::before_rendering(VkCommandBuffer handle, const VkRenderingInfo* info) {
  Buffer* buffer = find(handle);
  if (buffer == nullptr) return;
  if ((info->flags & (VK_RENDERING_SUSPENDING_BIT | VK_RENDERING_RESUMING_BIT)) != 0)
    give_up(handle, *buffer, "suspend or resume a pass");
  if ((info->flags & VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT) != 0)
    give_up(handle, *buffer, kWithSecondaries);
  if (buffer->is_waiting) begin_query(handle, *buffer);
}

void CountingModule::before_secondaries(VkCommandBuffer handle) {
  if (Buffer* buffer = find(handle)) give_up(handle, *buffer, kWithSecondaries);
}

}  // namespace sightline::layer
