// VK_KHR_performance_query, with counters that count the commands which were really recorded in each query.
#include <cstdio>
#include <mutex>
#include <set>
#include <span>
#include <vector>

#include "fake_gpu/counter_types.h"
#include "fake_gpu/fake_gpu.h"

namespace sightline::fake_gpu {
namespace {

struct Counts {
  uint32_t draws = 0;
  uint32_t dispatches = 0;
  int32_t execution = 0;
};

struct Pool {
  std::vector<uint32_t> counters;
  uint32_t size = 0;
  bool spans_buffer = false;
  std::set<uint32_t> reset;
  std::map<uint32_t, Counts> results;
};

struct Recording {
  bool is_simultaneous = false;
  bool has_commands = false;
  bool is_in_pass = false;
  bool will_suspend = false;
  bool is_suspended = false;
  bool has_rendered = false;
  bool is_active = false;
  VkQueryPool pool = VK_NULL_HANDLE;
  uint32_t query = 0;
  Counts counts;
};

struct State {
  std::mutex mutex;
  bool is_enabled = false;
  bool is_locked = false;
  int32_t executions = 0;
  std::map<VkQueryPool, Pool> pools;
  std::map<VkCommandBuffer, Recording> recordings;
};
State& state = *new State;

void rule(bool holds, const char* otherwise) {
  if (!holds) std::printf("VUID-fake: %s\n", otherwise);
}

VkResult acquire_lock(VkDevice, const VkAcquireProfilingLockInfoKHR* info) {
  const std::lock_guard lock(state.mutex);
  rule(info->timeout == 0, "the program is made to wait for the lock");
  if (state.is_locked || setting("FAKE_GPU_COUNTERS") == "locked") return VK_TIMEOUT;
  state.is_locked = true;
  return VK_SUCCESS;
}

void release_lock(VkDevice) {
  const std::lock_guard lock(state.mutex);
  rule(state.is_locked, "the lock is released but not held");
  state.is_locked = false;
}

void destroy_device(VkDevice device, const VkAllocationCallbacks* allocator) {
  rule(!state.is_locked && state.pools.empty(), "the lock or a pool outlives the device");
  BELOW(vkDestroyDevice)(device, allocator);
}

// A timestamp pool lends its handle.
VkResult create_pool(VkDevice device, const VkQueryPoolCreateInfo* info,
                     const VkAllocationCallbacks* allocator, VkQueryPool* pool) {
  if (info->queryType != VK_QUERY_TYPE_PERFORMANCE_QUERY_KHR)
    return BELOW(vkCreateQueryPool)(device, info, allocator, pool);
  const VkQueryPoolCreateInfo stand_in{info->sType, nullptr, 0, VK_QUERY_TYPE_TIMESTAMP, 1};
  const VkResult result = BELOW(vkCreateQueryPool)(device, &stand_in, allocator, pool);
  const auto* which = static_cast<const VkQueryPoolPerformanceCreateInfoKHR*>(info->pNext);
  uint32_t passes = 0;
  count_passes(nullptr, which, &passes);
  const std::lock_guard lock(state.mutex);
  rule(state.is_enabled, "the extension or its feature is not enabled");
  rule(passes == 1, "the counters need several passes");
  Pool& added = state.pools[*pool] = {
      {which->pCounterIndices, which->pCounterIndices + which->counterIndexCount}, info->queryCount};
  for (const uint32_t index : added.counters)
    added.spans_buffer = added.spans_buffer || index == kWholeBuffer;
  return result;
}

void destroy_pool(VkDevice device, VkQueryPool pool, const VkAllocationCallbacks* allocator) {
  const std::lock_guard lock(state.mutex);
  state.pools.erase(pool);
  BELOW(vkDestroyQueryPool)(device, pool, allocator);
}

void reset_on_host(VkDevice device, VkQueryPool pool, uint32_t first, uint32_t count) {
  const std::lock_guard lock(state.mutex);
  if (!state.pools.contains(pool)) return BELOW(vkResetQueryPool)(device, pool, first, count);
  for (uint32_t query = first; query < first + count; ++query) {
    state.pools[pool].reset.insert(query);
    state.pools[pool].results.erase(query);
  }
}

VkResult get_results(VkDevice device, VkQueryPool pool, uint32_t first, uint32_t count, size_t size,
                     void* data, VkDeviceSize stride, VkQueryResultFlags flags) {
  std::unique_lock lock(state.mutex);
  if (!state.pools.contains(pool)) {
    lock.unlock();
    return BELOW(vkGetQueryPoolResults)(device, pool, first, count, size, data, stride, flags);
  }
  const Pool& queries = state.pools[pool];
  auto* result = static_cast<VkPerformanceCounterResultKHR*>(data);
  rule(flags == 0, "results are waited for, or asked for in a form that they lack");
  rule(count == 1 && size >= queries.counters.size() * sizeof *result, "there is no room for the results");
  rule(queries.results.contains(first),
       "results are read of a query that has not been submitted since its reset");
  if (!queries.results.contains(first) || setting("FAKE_GPU_COUNTERS") == "late") return VK_NOT_READY;
  const Counts& counts = queries.results.at(first);
  for (const uint32_t index : queries.counters) {
    // What a narrow counter leaves unwritten must not be read.
    result->int64 = -7;
    if (index == kDraws) result->uint64 = counts.draws;
    if (index == kDispatches) result->uint32 = counts.dispatches;
    if (index == kExecution) result->int32 = counts.execution;
    if (index == kBusy) result->float32 = 62.5F;
    if (index == kBandwidth) result->float64 = 1.5e9;
    if (index == kRival) result->uint64 = 11;
    ++result;
  }
  return VK_SUCCESS;
}

// The caller holds the lock.
Recording& note_command(VkCommandBuffer buffer) {
  Recording& recording = state.recordings[buffer];
  const bool has_ended = recording.pool != VK_NULL_HANDLE && !recording.is_active;
  rule(!has_ended || !state.pools[recording.pool].spans_buffer,
       "a command follows a query that must span the buffer");
  recording.has_commands = true;
  return recording;
}

VkResult begin_buffer(VkCommandBuffer buffer, const VkCommandBufferBeginInfo* info) {
  const std::lock_guard lock(state.mutex);
  state.recordings[buffer] = {(info->flags & VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT) != 0};
  return BELOW(vkBeginCommandBuffer)(buffer, info);
}

VkResult end_buffer(VkCommandBuffer buffer) {
  const std::lock_guard lock(state.mutex);
  rule(!state.recordings[buffer].is_active, "a query is active at the end of its buffer");
  return BELOW(vkEndCommandBuffer)(buffer);
}

void begin_query(VkCommandBuffer buffer, VkQueryPool pool, uint32_t query, VkQueryControlFlags flags) {
  const std::lock_guard lock(state.mutex);
  if (!state.pools.contains(pool)) return BELOW(vkCmdBeginQuery)(buffer, pool, query, flags);
  Recording& recording = state.recordings[buffer];
  rule(state.is_locked, "a query is begun without the lock");
  rule(query < state.pools[pool].size, "the query lies outside its pool");
  rule(recording.pool == VK_NULL_HANDLE, "a buffer has a second query");
  rule(!recording.is_simultaneous, "a query could run twice with no reset between");
  rule(!recording.is_in_pass && !recording.is_suspended, "a query is begun in a pass or in its gap");
  rule(!recording.has_commands || !state.pools[pool].spans_buffer,
       "a command precedes a query that must span the buffer");
  recording.pool = pool;
  recording.query = query;
  recording.is_active = true;
}

void end_query(VkCommandBuffer buffer, VkQueryPool pool, uint32_t query) {
  const std::lock_guard lock(state.mutex);
  if (!state.pools.contains(pool)) return BELOW(vkCmdEndQuery)(buffer, pool, query);
  Recording& recording = state.recordings[buffer];
  rule(recording.is_active && recording.query == query, "a query is ended that is not active");
  rule(!recording.is_in_pass && !recording.is_suspended, "a query is ended in a pass or in its gap");
  recording.is_active = false;
}

void reset_in_buffer(VkCommandBuffer buffer, VkQueryPool pool, uint32_t first, uint32_t count) {
  const std::lock_guard lock(state.mutex);
  note_command(buffer);
  rule(!state.pools.contains(pool), "this fake knows only resets by the host");
  BELOW(vkCmdResetQueryPool)(buffer, pool, first, count);
}

// Applies the change to the buffer's recording.
template <class Change>
void record(VkCommandBuffer buffer, Change change) {
  const std::lock_guard lock(state.mutex);
  change(note_command(buffer));
}

void draw(VkCommandBuffer buffer, uint32_t vertices, uint32_t instances, uint32_t vertex, uint32_t instance) {
  record(buffer, [](Recording& recording) { recording.counts.draws += recording.is_active ? 1 : 0; });
  BELOW(vkCmdDraw)(buffer, vertices, instances, vertex, instance);
}

void dispatch(VkCommandBuffer buffer, uint32_t x, uint32_t y, uint32_t z) {
  record(buffer, [](Recording& recording) { recording.counts.dispatches += recording.is_active ? 1 : 0; });
  BELOW(vkCmdDispatch)(buffer, x, y, z);
}

void write_timestamp(VkCommandBuffer buffer, VkPipelineStageFlagBits stage, VkQueryPool pool,
                     uint32_t query) {
  record(buffer, [](Recording&) {});
  BELOW(vkCmdWriteTimestamp)(buffer, stage, pool, query);
}

void execute(VkCommandBuffer buffer, uint32_t count, const VkCommandBuffer* secondaries) {
  record(buffer,
         [](Recording& recording) { rule(!recording.is_active, "a query is active around secondaries"); });
  BELOW(vkCmdExecuteCommands)(buffer, count, secondaries);
}

void begin_pass(VkCommandBuffer buffer, const VkRenderPassBeginInfo* info, VkSubpassContents contents) {
  record(buffer, [](Recording& recording) { recording.is_in_pass = recording.has_rendered = true; });
  BELOW(vkCmdBeginRenderPass)(buffer, info, contents);
}

void end_pass(VkCommandBuffer buffer) {
  record(buffer, [](Recording& recording) { recording.is_in_pass = false; });
  BELOW(vkCmdEndRenderPass)(buffer);
}

void begin_rendering(VkCommandBuffer buffer, const VkRenderingInfo* info) {
  record(buffer, [&](Recording& recording) {
    const bool resumes_another_buffer =
        (info->flags & VK_RENDERING_RESUMING_BIT) != 0 && !recording.has_rendered;
    rule(!resumes_another_buffer || recording.pool == VK_NULL_HANDLE,
         "a query precedes the resumption of a pass");
    recording.is_in_pass = recording.has_rendered = true;
    recording.is_suspended = false;
    recording.will_suspend = (info->flags & VK_RENDERING_SUSPENDING_BIT) != 0;
  });
  BELOW(vkCmdBeginRendering)(buffer, info);
}

void end_rendering(VkCommandBuffer buffer) {
  record(buffer, [](Recording& recording) {
    recording.is_in_pass = false;
    recording.is_suspended = recording.will_suspend;
  });
  BELOW(vkCmdEndRendering)(buffer);
}

void run(VkCommandBuffer buffer) {
  const std::lock_guard lock(state.mutex);
  const Recording& recording = state.recordings[buffer];
  if (recording.pool == VK_NULL_HANDLE) return;
  Pool& pool = state.pools.at(recording.pool);
  rule(state.is_locked, "a query is submitted without the lock");
  rule(pool.reset.erase(recording.query) == 1, "a query runs without a reset");
  pool.results[recording.query] = {recording.counts.draws, recording.counts.dispatches, ++state.executions};
}

VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo* infos, VkFence fence) {
  for (const VkSubmitInfo& info : std::span(infos, count)) {
    for (VkCommandBuffer buffer : std::span(info.pCommandBuffers, info.commandBufferCount)) run(buffer);
  }
  return BELOW(vkQueueSubmit)(queue, count, infos, fence);
}

VkResult submit2(VkQueue queue, uint32_t count, const VkSubmitInfo2* infos, VkFence fence) {
  for (const VkSubmitInfo2& info : std::span(infos, count)) {
    for (const auto& buffer : std::span(info.pCommandBufferInfos, info.commandBufferInfoCount))
      run(buffer.commandBuffer);
  }
  return BELOW(vkQueueSubmit2)(queue, count, infos, fence);
}

}  // namespace

void start_performance_queries(bool is_enabled) {
  state.is_enabled = is_enabled;
}

const Fakes& performance_query_fakes() {
  static const Fakes* const fakes =
      new Fakes{FAKE(vkEnumeratePhysicalDeviceQueueFamilyPerformanceQueryCountersKHR, list_counters),
                FAKE(vkGetPhysicalDeviceQueueFamilyPerformanceQueryPassesKHR, count_passes),
                FAKE(vkAcquireProfilingLockKHR, acquire_lock),
                FAKE(vkReleaseProfilingLockKHR, release_lock),
                FAKE(vkDestroyDevice, destroy_device),
                FAKE(vkCreateQueryPool, create_pool),
                FAKE(vkDestroyQueryPool, destroy_pool),
                FAKE(vkResetQueryPool, reset_on_host),
                FAKE(vkResetQueryPoolEXT, reset_on_host),
                FAKE(vkGetQueryPoolResults, get_results),
                FAKE(vkBeginCommandBuffer, begin_buffer),
                FAKE(vkEndCommandBuffer, end_buffer),
                FAKE(vkCmdBeginQuery, begin_query),
                FAKE(vkCmdEndQuery, end_query),
                FAKE(vkCmdResetQueryPool, reset_in_buffer),
                FAKE(vkCmdDraw, draw),
                FAKE(vkCmdDispatch, dispatch),
                FAKE(vkCmdWriteTimestamp, write_timestamp),
                FAKE(vkCmdExecuteCommands, execute),
                FAKE(vkCmdBeginRenderPass, begin_pass),
                FAKE(vkCmdEndRenderPass, end_pass),
                FAKE(vkCmdBeginRendering, begin_rendering),
                FAKE(vkCmdEndRendering, end_rendering),
                FAKE(vkQueueSubmit, submit),
                FAKE(vkQueueSubmit2, submit2),
                FAKE(vkQueueSubmit2KHR, submit2)};
  return *fakes;
}

}  // namespace sightline::fake_gpu
