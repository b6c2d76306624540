#include <algorithm>
#include <atomic>
#include <map>

#include "shim/shim.h"

namespace sightline::shim {
namespace {

enum class Step : uint8_t { kAction, kSuspend, kResume };

struct ResultCopy {
  VkBuffer buffer;
  VkDeviceSize offset;
  uint32_t count;
  VkDeviceSize stride;
  VkQueryResultFlags flags;
};

struct Fill {
  VkBuffer buffer;
  VkDeviceSize offset;
  VkDeviceSize size;
  uint32_t value;
};

struct Recording {
  std::vector<Step> steps;
  std::vector<ResultCopy> copies;
  std::vector<Fill> held_fills;
  bool pass_suspends = false;
};

struct Binding {
  VkDeviceMemory memory;
  VkDeviceSize offset;
};

std::mutex mutex;
std::map<VkCommandBuffer, Recording> recordings;
std::map<VkBuffer, Binding> bindings;
// Where each allocation's first byte is, or would be if it were mapped whole.
std::map<VkDeviceMemory, char*> mappings;

// An entry is used only by the thread that records its buffer, or that submits it.
Recording& recording_of(VkCommandBuffer buffer) {
  const std::lock_guard lock(mutex);
  return recordings[buffer];
}

VkResult begin_buffer(VkCommandBuffer buffer, const VkCommandBufferBeginInfo* info) {
  recording_of(buffer) = {};
  return NEXT(vkBeginCommandBuffer)(buffer, info);
}

void begin_rendering(VkCommandBuffer buffer, const VkRenderingInfo* info) {
  Recording& recording = recording_of(buffer);
  recording.steps.push_back((info->flags & VK_RENDERING_RESUMING_BIT) != 0 ? Step::kResume : Step::kAction);
  recording.pass_suspends = (info->flags & VK_RENDERING_SUSPENDING_BIT) != 0;
  NEXT(vkCmdBeginRendering)(buffer, info);
}

void end_rendering(VkCommandBuffer buffer) {
  Recording& recording = recording_of(buffer);
  if (recording.pass_suspends) recording.steps.push_back(Step::kSuspend);
  NEXT(vkCmdEndRendering)(buffer);
}

void execute(VkCommandBuffer buffer, uint32_t count, const VkCommandBuffer* secondaries) {
  Recording& primary = recording_of(buffer);
  for (uint32_t i = 0; i < count; ++i) {
    const Recording& secondary = recording_of(secondaries[i]);
    primary.steps.insert(primary.steps.end(), secondary.steps.begin(), secondary.steps.end());
    primary.copies.insert(primary.copies.end(), secondary.copies.begin(), secondary.copies.end());
  }
  NEXT(vkCmdExecuteCommands)(buffer, count, secondaries);
}

void copy_results(VkCommandBuffer buffer, VkQueryPool pool, uint32_t first, uint32_t count, VkBuffer target,
                  VkDeviceSize offset, VkDeviceSize stride, VkQueryResultFlags flags) {
  Recording& recording = recording_of(buffer);
  recording.steps.push_back(Step::kAction);
  if (is_timestamp_pool(pool)) recording.copies.push_back({target, offset, count, stride, flags});
  NEXT(vkCmdCopyQueryPoolResults)(buffer, pool, first, count, target, offset, stride, flags);
}

// A fill after copied timestamps may tell another thread to read them, so it waits until they are faked.
void fill(VkCommandBuffer buffer, VkBuffer target, VkDeviceSize offset, VkDeviceSize size, uint32_t value) {
  Recording& recording = recording_of(buffer);
  recording.steps.push_back(Step::kAction);
  if (clock_is_faked() && !recording.copies.empty()) {
    return recording.held_fills.push_back({target, offset, size, value});
  }
  NEXT(vkCmdFillBuffer)(buffer, target, offset, size, value);
}

void* address_of(VkBuffer buffer, VkDeviceSize offset) {
  const Binding& binding = bindings.at(buffer);
  return mappings.at(binding.memory) + binding.offset + offset;
}

VkResult bind_memory(VkDevice device, VkBuffer buffer, VkDeviceMemory memory, VkDeviceSize offset) {
  const std::lock_guard lock(mutex);
  bindings[buffer] = {memory, offset};
  return NEXT(vkBindBufferMemory)(device, buffer, memory, offset);
}

VkResult map_memory(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize size,
                    VkMemoryMapFlags flags, void** data) {
  const VkResult result = NEXT(vkMapMemory)(device, memory, offset, size, flags, data);
  const std::lock_guard lock(mutex);
  if (result == VK_SUCCESS) mappings[memory] = static_cast<char*>(*data) - offset;
  return result;
}

}  // namespace

void check_gaps(const std::vector<VkCommandBuffer>& batch) {
  bool suspended = false;
  for (VkCommandBuffer buffer : batch) {
    for (const Step step : recording_of(buffer).steps) {
      if (step == Step::kSuspend) report("suspensions", 1);
      if (step == Step::kAction && suspended) report("commands_in_gaps", 1);
      if (step == Step::kResume && !suspended) report("split_passes", 1);
      if (step != Step::kAction) suspended = step == Step::kSuspend;
    }
  }
  if (suspended) report("split_passes", 1);
}

void fake_copied_results(const std::vector<VkCommandBuffer>& buffers) {
  const std::lock_guard lock(mutex);
  for (VkCommandBuffer buffer : buffers) {
    for (const ResultCopy& copy : recordings[buffer].copies) {
      fake_results(address_of(copy.buffer, copy.offset), copy.count, copy.stride, copy.flags);
    }
    std::atomic_thread_fence(std::memory_order_release);
    for (const Fill& held : recordings[buffer].held_fills) {
      std::fill_n(static_cast<uint32_t*>(address_of(held.buffer, held.offset)), held.size / 4, held.value);
    }
  }
}

// What a profiler might add that is not allowed between a suspension and its resumption.
#define ACTION_HOOK(name)                                    \
  HOOK(name, [](VkCommandBuffer buffer, auto... arguments) { \
    recording_of(buffer).steps.push_back(Step::kAction);     \
    NEXT(name)(buffer, arguments...);                        \
  })

std::vector<Hook> recording_hooks() {
  return {HOOK(vkBeginCommandBuffer, begin_buffer),
          HOOK(vkCmdBeginRendering, begin_rendering),
          HOOK(vkCmdEndRendering, end_rendering),
          HOOK(vkCmdExecuteCommands, execute),
          HOOK(vkCmdCopyQueryPoolResults, copy_results),
          HOOK(vkBindBufferMemory, bind_memory),
          HOOK(vkMapMemory, map_memory),
          ACTION_HOOK(vkCmdWriteTimestamp),
          ACTION_HOOK(vkCmdWriteTimestamp2),
          ACTION_HOOK(vkCmdResetQueryPool),
          ACTION_HOOK(vkCmdBeginQuery),
          ACTION_HOOK(vkCmdPipelineBarrier),
          ACTION_HOOK(vkCmdPipelineBarrier2),
          ACTION_HOOK(vkCmdSetEvent),
          HOOK(vkCmdFillBuffer, fill),
          ACTION_HOOK(vkCmdUpdateBuffer),
          ACTION_HOOK(vkCmdCopyBuffer)};
}

}  // namespace sightline::shim
