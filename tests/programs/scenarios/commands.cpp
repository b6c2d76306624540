#include <algorithm>

#include "scenarios/scenario.h"

namespace sightline::harness {
namespace {

template <class T>
Buffer buffer_holding(Device& device, const T& content, VkBufferUsageFlags usage) {
  const Buffer buffer = device.create_buffer(sizeof content, usage);
  *static_cast<T*>(buffer.data) = content;
  return buffer;
}

template <class T>
VkBuffer parameters(Device& device, const T& content) {
  return buffer_holding(device, content, VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT).handle;
}

void indirect() {
  Gpu gpu;
  Canvas canvas(gpu.device, gpu.queue);
  Counters counters(gpu.device);
  VkCommandBuffer buffer = gpu.commands.handle();
  const auto plain = [&](std::string_view function) {
    return parameters(gpu.device, VkDrawIndirectCommand{1, 1, canvas.expect_draw(gpu.commands, function), 0});
  };
  const auto vertex = [&](std::string_view function) {
    return static_cast<int32_t>(canvas.expect_draw(gpu.commands, function));
  };
  const auto indexed = [&](std::string_view function) {
    return parameters(gpu.device, VkDrawIndexedIndirectCommand{1, 1, 0, vertex(function), 0});
  };
  VkBuffer one = parameters(gpu.device, uint32_t{1});
  constexpr uint32_t kStride = sizeof(VkDrawIndexedIndirectCommand);

  gpu.commands.begin();
  canvas.begin(gpu.commands);
  canvas.draw(gpu.commands, 1);
  vkCmdBindIndexBuffer(buffer, gpu.device.create_buffer(4, VK_BUFFER_USAGE_INDEX_BUFFER_BIT).handle, 0,
                       VK_INDEX_TYPE_UINT32);
  vkCmdDrawIndexed(buffer, 1, 1, 0, vertex("vkCmdDrawIndexed"), 0);
  vkCmdDrawIndirect(buffer, plain("vkCmdDrawIndirect"), 0, 1, kStride);
  vkCmdDrawIndexedIndirect(buffer, indexed("vkCmdDrawIndexedIndirect"), 0, 1, kStride);
  vkCmdDrawIndirectCount(buffer, plain("vkCmdDrawIndirectCount"), 0, one, 0, 1, kStride);
  vkCmdDrawIndexedIndirectCount(buffer, indexed("vkCmdDrawIndexedIndirectCount"), 0, one, 0, 1, kStride);
  canvas.end(gpu.commands);
  counters.prepare(gpu.commands, "vkCmdDispatchIndirect");
  vkCmdDispatchIndirect(buffer, parameters(gpu.device, VkDispatchIndirectCommand{1, 1, 1}), 0);
  counters.prepare(gpu.commands, "vkCmdDispatchBase");
  vkCmdDispatchBase(buffer, 0, 0, 0, 1, 1, 1);
  gpu.commands.barrier();
  gpu.commands.run();
  canvas.verify();
  counters.verify();
}

void mesh() {
  VkPhysicalDeviceMeshShaderFeaturesEXT features{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT, .meshShader = VK_TRUE};
  Gpu gpu({{VK_EXT_MESH_SHADER_EXTENSION_NAME}, &features});
  Canvas canvas(gpu.device, gpu.queue, {.mesh_shader = true});
  VkCommandBuffer buffer = gpu.commands.handle();
  const auto aim = [&](std::string_view function) {
    const uint32_t id = canvas.expect_draw(gpu.commands, function);
    vkCmdPushConstants(buffer, canvas.layout(), VK_SHADER_STAGE_ALL, 0, sizeof id, &id);
  };
  gpu.commands.begin();
  canvas.begin(gpu.commands);
  canvas.bind(gpu.commands);
  for (int i = 0; i < 4; ++i) {
    aim("vkCmdDrawMeshTasksEXT");
    HARNESS_FUNCTION(gpu.device, vkCmdDrawMeshTasksEXT)(buffer, 1, 1, 1);
  }
  aim("vkCmdDrawMeshTasksIndirectEXT");
  const VkDrawMeshTasksIndirectCommandEXT groups{1, 1, 1};
  const auto draw_indirect = HARNESS_FUNCTION(gpu.device, vkCmdDrawMeshTasksIndirectEXT);
  draw_indirect(buffer, parameters(gpu.device, groups), 0, 1, sizeof groups);
  canvas.end(gpu.commands);
  gpu.commands.run();
  canvas.verify();
}

void copies() {
  Gpu gpu;
  constexpr VkBufferUsageFlags kUsage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
  const Buffer source = gpu.device.create_buffer(8, kUsage);
  const Buffer target = gpu.device.create_buffer(8, kUsage);
  VkCommandBuffer buffer = gpu.commands.handle();
  const uint32_t expected[] = {7, 9};
  gpu.commands.begin();
  vkCmdFillBuffer(buffer, source.handle, 0, 4, expected[0]);
  vkCmdUpdateBuffer(buffer, source.handle, 4, 4, &expected[1]);
  gpu.commands.barrier();
  const VkBufferCopy first{0, 0, 4};
  vkCmdCopyBuffer(buffer, source.handle, target.handle, 1, &first);
  const VkBufferCopy2 second{VK_STRUCTURE_TYPE_BUFFER_COPY_2, nullptr, 4, 4, 4};
  const VkCopyBufferInfo2 info{
      VK_STRUCTURE_TYPE_COPY_BUFFER_INFO_2, nullptr, source.handle, target.handle, 1, &second};
  vkCmdCopyBuffer2(buffer, &info);
  gpu.commands.barrier();
  for (const char* name : {"vkCmdFillBuffer", "vkCmdUpdateBuffer", "vkCmdCopyBuffer", "vkCmdCopyBuffer2"}) {
    gpu.commands.count(name);
  }
  gpu.commands.run();
  require(std::equal(expected, expected + 2, static_cast<uint32_t*>(target.data)), "the copy is wrong");
  note_result(target.data, sizeof expected);
}

void invalid_hazard() {
  Gpu gpu;
  const Buffer buffer = gpu.device.create_buffer(4, VK_BUFFER_USAGE_TRANSFER_DST_BIT);
  gpu.commands.begin();
  for (const uint32_t value : {1, 2}) vkCmdFillBuffer(gpu.commands.handle(), buffer.handle, 0, 4, value);
  gpu.commands.run();
}

// The profiler's queries must neither disturb these nor be confused with them.
void own_queries() {
  Gpu gpu;
  VkPhysicalDeviceFeatures features;
  vkGetPhysicalDeviceFeatures(gpu.device.physical(), &features);
  if (features.pipelineStatisticsQuery == 0 || features.occlusionQueryPrecise == 0) {
    skip("the device lacks pipeline statistics or precise occlusion queries");
  }
  Canvas canvas(gpu.device, gpu.queue);
  VkQueryPool times = gpu.device.create_query_pool(VK_QUERY_TYPE_TIMESTAMP, 2);
  VkQueryPool samples = gpu.device.create_query_pool(VK_QUERY_TYPE_OCCLUSION, 1);
  VkQueryPool vertices = gpu.device.create_query_pool(
      VK_QUERY_TYPE_PIPELINE_STATISTICS, 1, VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_VERTICES_BIT);
  VkCommandBuffer buffer = gpu.commands.handle();
  gpu.commands.begin();
  vkCmdResetQueryPool(buffer, times, 0, 2);
  vkCmdResetQueryPool(buffer, samples, 0, 1);
  vkCmdResetQueryPool(buffer, vertices, 0, 1);
  vkCmdWriteTimestamp(buffer, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, times, 0);
  vkCmdBeginQuery(buffer, vertices, 0, 0);
  canvas.begin(gpu.commands);
  canvas.draw(gpu.commands, 2);
  vkCmdBeginQuery(buffer, samples, 0, VK_QUERY_CONTROL_PRECISE_BIT);
  canvas.draw(gpu.commands, 5);
  vkCmdEndQuery(buffer, samples, 0);
  canvas.end(gpu.commands);
  vkCmdEndQuery(buffer, vertices, 0);
  vkCmdWriteTimestamp2(buffer, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, times, 1);
  gpu.commands.end();

  const auto read = [&](VkQueryPool pool, uint32_t query) {
    uint64_t value = 0;
    check(vkGetQueryPoolResults(gpu.device.handle(), pool, query, 1, sizeof value, &value, sizeof value,
                                VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT));
    return value;
  };
  for (int frame = 0; frame < 3; ++frame) {
    gpu.run({{{&gpu.commands}}});
    const uint64_t results[] = {read(samples, 0), read(vertices, 0)};
    require(results[0] == 5, "the occlusion query is wrong");
    require(results[1] == 7, "the statistics query is wrong");
    require(read(times, 0) < read(times, 1), "the timestamps are out of order");
    note_result(results, sizeof results);
  }
  canvas.verify();
}

}  // namespace

std::vector<Scenario> command_scenarios() {
  return {
      {"indirect", "Indexed, indirect and counted draws, and indirect dispatches", indirect},
      {"mesh", "Mesh shader draws", mesh},
      {"copies", "Buffer fills, updates and copies", copies},
      {"invalid_hazard", "Two writes with no barrier, to show that checks notice", invalid_hazard},
      {"own_queries", "The program's own timestamp, occlusion and statistics queries", own_queries},
  };
}

}  // namespace sightline::harness
