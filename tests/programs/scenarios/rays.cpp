#include "harness/shaders.h"
#include "scenarios/scenario.h"

namespace sightline::harness {
namespace {

// No device asks for more, for shader tables or for scratch memory.
constexpr VkDeviceSize kAlignment = 256;

Buffer aligned_buffer(Device& device, VkDeviceSize size, VkBufferUsageFlags usage) {
  Buffer buffer = device.create_buffer(size + kAlignment, usage | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT);
  const VkDeviceSize padding = -buffer.address % kAlignment;
  buffer.address += padding;
  buffer.data = static_cast<char*>(buffer.data) + padding;
  return buffer;
}

void build_box(Device& device, Commands& commands) {
  const Buffer box = aligned_buffer(device, sizeof(VkAabbPositionsKHR),
                                    VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR);
  *static_cast<VkAabbPositionsKHR*>(box.data) = {0, 0, 0, 1, 1, 1};
  const VkAccelerationStructureGeometryKHR geometry{
      .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR,
      .geometryType = VK_GEOMETRY_TYPE_AABBS_KHR,
      .geometry = {.aabbs = {VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_AABBS_DATA_KHR,
                             nullptr,
                             {box.address},
                             sizeof(VkAabbPositionsKHR)}}};
  VkAccelerationStructureBuildGeometryInfoKHR build{
      .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
      .type = VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR,
      .geometryCount = 1,
      .pGeometries = &geometry};
  const VkAccelerationStructureBuildRangeInfoKHR range{.primitiveCount = 1};
  VkAccelerationStructureBuildSizesInfoKHR sizes{
      VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
  const auto get_sizes = HARNESS_FUNCTION(device, vkGetAccelerationStructureBuildSizesKHR);
  get_sizes(device.handle(), VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &build, &range.primitiveCount,
            &sizes);

  const VkAccelerationStructureCreateInfoKHR info{
      .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
      .buffer = aligned_buffer(device, sizes.accelerationStructureSize,
                               VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR)
                    .handle,
      .size = sizes.accelerationStructureSize,
      .type = build.type};
  build.dstAccelerationStructure =
      device.create(HARNESS_FUNCTION(device, vkCreateAccelerationStructureKHR),
                    HARNESS_FUNCTION(device, vkDestroyAccelerationStructureKHR), info);
  build.scratchData.deviceAddress =
      aligned_buffer(device, sizes.buildScratchSize, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT).address;
  const auto* ranges = &range;
  HARNESS_FUNCTION(device, vkCmdBuildAccelerationStructuresKHR)(commands.handle(), 1, &build, &ranges);
  commands.count("vkCmdBuildAccelerationStructuresKHR");
}

VkPipeline create_ray_pipeline(Device& device, VkPipelineLayout layout) {
  const VkPipelineShaderStageCreateInfo stage = shader_stage(device, Shader::kCountRays);
  const VkRayTracingShaderGroupCreateInfoKHR group{
      .sType = VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
      .type = VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR,
      .closestHitShader = VK_SHADER_UNUSED_KHR,
      .anyHitShader = VK_SHADER_UNUSED_KHR,
      .intersectionShader = VK_SHADER_UNUSED_KHR};
  const VkRayTracingPipelineCreateInfoKHR info{
      .sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
      .stageCount = 1,
      .pStages = &stage,
      .groupCount = 1,
      .pGroups = &group,
      .maxPipelineRayRecursionDepth = 1,
      .layout = layout};
  VkPipeline pipeline{};
  const auto create = HARNESS_FUNCTION(device, vkCreateRayTracingPipelinesKHR);
  check(create(device.handle(), VK_NULL_HANDLE, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline));
  device.on_destruction([owner = device.handle(), pipeline] { vkDestroyPipeline(owner, pipeline, nullptr); });
  return pipeline;
}

void ray_tracing() {
  VkPhysicalDeviceAccelerationStructureFeaturesKHR structures{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_FEATURES_KHR,
      .accelerationStructure = VK_TRUE};
  VkPhysicalDeviceRayTracingPipelineFeaturesKHR pipelines{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_FEATURES_KHR,
      .pNext = &structures,
      .rayTracingPipeline = VK_TRUE};
  Gpu gpu({.extensions = {VK_KHR_RAY_TRACING_PIPELINE_EXTENSION_NAME,
                          VK_KHR_ACCELERATION_STRUCTURE_EXTENSION_NAME,
                          VK_KHR_DEFERRED_HOST_OPERATIONS_EXTENSION_NAME},
           .more_features = &pipelines,
           .device_addresses = true});
  Counters counters(gpu.device);
  VkPipeline pipeline = create_ray_pipeline(gpu.device, counters.layout());
  constexpr VkDeviceSize kHandleSize = 32;
  const Buffer table = aligned_buffer(gpu.device, kHandleSize, VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR);
  const auto get_handles = HARNESS_FUNCTION(gpu.device, vkGetRayTracingShaderGroupHandlesKHR);
  check(get_handles(gpu.device.handle(), pipeline, 0, 1, kHandleSize, table.data));
  const VkStridedDeviceAddressRegionKHR generation{table.address, kHandleSize, kHandleSize};
  const VkStridedDeviceAddressRegionKHR none{};
  const auto trace_rays = HARNESS_FUNCTION(gpu.device, vkCmdTraceRaysKHR);

  gpu.commands.begin();
  build_box(gpu.device, gpu.commands);
  vkCmdBindPipeline(gpu.commands.handle(), VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, pipeline);
  for (int i = 0; i < 3; ++i) {
    counters.prepare(gpu.commands, "vkCmdTraceRaysKHR", 0, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR);
    trace_rays(gpu.commands.handle(), &generation, &none, &none, &none, 1, 1, 1);
  }
  gpu.commands.barrier();
  gpu.commands.run();
  counters.verify();
}

}  // namespace

std::vector<Scenario> ray_scenarios() {
  return {{"ray_tracing", "An acceleration structure build, and ray generation", ray_tracing}};
}

}  // namespace sightline::harness
