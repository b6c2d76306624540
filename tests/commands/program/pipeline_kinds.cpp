// The less usual ways to make shaders ready.
#include "layer/hooks/newer_vulkan.h"
#include "stage.h"

namespace sightline::harness {
namespace {

void draw_once_with(Stage& stage, const std::vector<VkPipeline>& pipelines) {
  stage.destroy_modules();
  stage.commands.begin();
  for (VkPipeline pipeline : pipelines) {
    stage.commands.barrier();
    stage.canvas.begin(stage.commands);
    bind_cover(stage.buffer, pipeline, {8, 4});
    vkCmdDraw(stage.buffer, 3, 1, 0, 0);
    stage.canvas.end(stage.commands);
  }
  stage.commands.run();
}

void set_all_state(Stage& stage) {
  VkCommandBuffer buffer = stage.buffer;
  const VkRect2D area{{0, 0}, {8, 4}};
  const VkSampleMask samples = 1;
  const VkBool32 blends = VK_FALSE;
  const VkColorComponentFlags written = VK_COLOR_COMPONENT_R_BIT;
  vkCmdSetViewportWithCount(buffer, 1, &kWholeCanvas);
  vkCmdSetScissorWithCount(buffer, 1, &area);
  vkCmdSetPrimitiveTopology(buffer, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST);
  vkCmdSetCullMode(buffer, VK_CULL_MODE_BACK_BIT);
  vkCmdSetFrontFace(buffer, VK_FRONT_FACE_CLOCKWISE);
  vkCmdSetStencilReference(buffer, VK_STENCIL_FACE_FRONT_AND_BACK, 1);
  vkCmdSetStencilReference(buffer, VK_STENCIL_FACE_BACK_BIT, 2);
  for (const auto turn_off :
       {vkCmdSetRasterizerDiscardEnable, vkCmdSetPrimitiveRestartEnable, vkCmdSetDepthTestEnable,
        vkCmdSetDepthWriteEnable, vkCmdSetDepthBiasEnable, vkCmdSetStencilTestEnable,
        HARNESS_FUNCTION(stage.device, vkCmdSetAlphaToCoverageEnableEXT)}) {
    turn_off(buffer, VK_FALSE);
  }
  HARNESS_FUNCTION(stage.device, vkCmdSetVertexInputEXT)(buffer, 0, nullptr, 0, nullptr);
  HARNESS_FUNCTION(stage.device, vkCmdSetPolygonModeEXT)(buffer, VK_POLYGON_MODE_FILL);
  HARNESS_FUNCTION(stage.device, vkCmdSetRasterizationSamplesEXT)(buffer, VK_SAMPLE_COUNT_1_BIT);
  HARNESS_FUNCTION(stage.device, vkCmdSetSampleMaskEXT)(buffer, VK_SAMPLE_COUNT_1_BIT, &samples);
  HARNESS_FUNCTION(stage.device, vkCmdSetColorBlendEnableEXT)(buffer, 0, 1, &blends);
  HARNESS_FUNCTION(stage.device, vkCmdSetColorWriteMaskEXT)(buffer, 0, 1, &written);
}

// Pads it with instructions that name a source extension, which belong after the entry point's.
std::vector<uint32_t> padded(std::vector<uint32_t> code, size_t bytes) {
  constexpr uint32_t kOpSource = 3;
  constexpr uint32_t kOpSourceExtension = 4;
  constexpr uint32_t kWords = 1024;
  std::vector<uint32_t> padding(bytes / 4, 0x61616161);
  for (size_t i = 0; i < padding.size(); i += kWords) {
    padding[i] = kWords << 16 | kOpSourceExtension;
    padding[i + kWords - 1] = 0;
  }
  auto place = code.begin() + 5;
  while ((*place & 0xFFFF) != kOpSource) place += *place >> 16;
  code.insert(place, padding.begin(), padding.end());
  return code;
}

}  // namespace

void run_ignored_pointers(std::string_view) {
  Stage stage({{VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME}});
  const VkDescriptorSetLayoutBinding binding{0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_ALL};
  VkDescriptorSetLayout pushed = stage.device.create(
      vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
      VkDescriptorSetLayoutCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr,
                                      VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR, 1, &binding});
  stage.layout = stage.device.create(
      vkCreatePipelineLayout, vkDestroyPipelineLayout,
      VkPipelineLayoutCreateInfo{VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &pushed});
  Canvas canvas(stage.device, stage.device.main_queue(), {.api = PassApi::kRenderPass});
  CoverState state(stage);
  state.info.renderPass = canvas.render_pass();
  state.info.pNext = nullptr;
  state.viewport.pViewports = dangling<VkViewport>();
  state.viewport.pScissors = dangling<VkRect2D>();
  state.info.pTessellationState = dangling<VkPipelineTessellationStateCreateInfo>();
  state.info.pDepthStencilState = dangling<VkPipelineDepthStencilStateCreateInfo>();
  VkPipeline shallow = stage.create(state.info, "No depth");
  state.rasterization.rasterizerDiscardEnable = VK_TRUE;
  state.info.stageCount = 1;
  state.info.pViewportState = dangling<VkPipelineViewportStateCreateInfo>();
  state.info.pMultisampleState = dangling<VkPipelineMultisampleStateCreateInfo>();
  state.info.pColorBlendState = dangling<VkPipelineColorBlendStateCreateInfo>();
  VkPipeline discarding = stage.create(state.info, "Discarding");
  stage.destroy_modules();

  const VkDescriptorBufferInfo part{stage.named_buffer(VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, "Pushed").handle,
                                    256, 64};
  const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   .descriptorCount = 1,
                                   .descriptorType = binding.descriptorType,
                                   .pImageInfo = dangling<VkDescriptorImageInfo>(),
                                   .pBufferInfo = &part,
                                   .pTexelBufferView = dangling<VkBufferView>()};
  stage.commands.begin(0, dangling<VkCommandBufferInheritanceInfo>());
  canvas.begin(stage.commands);
  const auto push = HARNESS_FUNCTION(stage.device, vkCmdPushDescriptorSetKHR);
  push(stage.buffer, VK_PIPELINE_BIND_POINT_GRAPHICS, stage.layout, 0, 1, &write);
  // This one is for dispatches, so the draws must not show it.
  const VkDescriptorUpdateTemplateEntry entry{0, 0, 1, binding.descriptorType, 0, sizeof part};
  VkDescriptorUpdateTemplate pattern =
      stage.device.create(vkCreateDescriptorUpdateTemplate, vkDestroyDescriptorUpdateTemplate,
                          VkDescriptorUpdateTemplateCreateInfo{
                              VK_STRUCTURE_TYPE_DESCRIPTOR_UPDATE_TEMPLATE_CREATE_INFO, nullptr, 0, 1, &entry,
                              VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_PUSH_DESCRIPTORS_KHR, pushed,
                              VK_PIPELINE_BIND_POINT_COMPUTE, stage.layout});
  const auto push_with_template = HARNESS_FUNCTION(stage.device, vkCmdPushDescriptorSetWithTemplateKHR);
  push_with_template(stage.buffer, pattern, stage.layout, 0, &part);
  for (VkPipeline pipeline : {shallow, discarding}) {
    bind_cover(stage.buffer, pipeline, {8, 4});
    vkCmdDraw(stage.buffer, 3, 1, 0, 0);
  }
  canvas.end(stage.commands);
  stage.commands.run();
}

// The same shaders, linked from libraries with the code inline, and then in one piece.
void run_libraries(std::string_view) {
  VkPhysicalDeviceGraphicsPipelineLibraryFeaturesEXT features{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT, nullptr, VK_TRUE};
  Stage stage(
      {{VK_KHR_PIPELINE_LIBRARY_EXTENSION_NAME, VK_EXT_GRAPHICS_PIPELINE_LIBRARY_EXTENSION_NAME}, &features});
  CoverState state(stage);
  VkPipeline whole = stage.create(state.info, "Whole");
  const VkPipelineDepthStencilStateCreateInfo depth{
      VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO};
  VkPipeline libraries[4];
  for (uint32_t part = 0; part < 4; ++part) {
    const VkGraphicsPipelineLibraryCreateInfoEXT subset{
        VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT, &state.rendering, 1U << part};
    const std::vector<uint32_t> code = read_shader(part == 1 ? "cover.vert" : "tint.frag");
    const VkShaderModuleCreateInfo inline_module = module_info(code);
    VkPipelineShaderStageCreateInfo shader = state.stages[part == 1 ? 0 : 1];
    shader.module = VK_NULL_HANDLE;
    shader.pNext = &inline_module;
    VkGraphicsPipelineCreateInfo info = state.info;
    info.pNext = &subset;
    info.flags = VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
    info.stageCount = part == 1 || part == 2 ? 1 : 0;
    info.pStages = &shader;
    info.pDepthStencilState = &depth;
    check(vkCreateGraphicsPipelines(stage.device.handle(), VK_NULL_HANDLE, 1, &info, nullptr,
                                    &libraries[part]));
    stage.own(libraries[part], nullptr);
  }
  const VkPipelineLibraryCreateInfoKHR parts{VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR, nullptr, 4,
                                             libraries};
  VkPipeline linked = stage.create(
      {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO, .pNext = &parts, .layout = stage.layout},
      "Linked");
  draw_once_with(stage, {linked, whole});
}

void run_shader_objects(std::string_view) {
  constexpr auto kFeaturesType = static_cast<VkStructureType>(1000482000);
  struct {
    VkStructureType type = kFeaturesType;
    void* next = nullptr;
    VkBool32 shader_object = VK_TRUE;
  } features;
  Stage stage({{"VK_EXT_shader_object"}, &features});
  const CoverState state(stage);
  VkPipeline pipeline = stage.create(state.info, "Cover");
  stage.destroy_modules();
  const VkShaderStageFlagBits stages[] = {VK_SHADER_STAGE_VERTEX_BIT, VK_SHADER_STAGE_FRAGMENT_BIT};
  const std::vector<uint32_t> codes[] = {read_shader("cover.vert"), read_shader("tint.frag")};
  VkShaderCreateInfoEXT infos[2];
  for (size_t i = 0; i < 2; ++i) {
    infos[i] = {.sType = VK_STRUCTURE_TYPE_SHADER_CREATE_INFO_EXT,
                .stage = stages[i],
                .nextStage = i == 0 ? VkShaderStageFlags{VK_SHADER_STAGE_FRAGMENT_BIT} : 0,
                .codeType = VK_SHADER_CODE_TYPE_SPIRV_EXT,
                .codeSize = 4 * codes[i].size(),
                .pCode = codes[i].data(),
                .pName = "main",
                .pSpecializationInfo = state.stages[i].pSpecializationInfo};
  }
  VkShaderEXT shaders[2];
  check(
      HARNESS_FUNCTION(stage.device, vkCreateShadersEXT)(stage.device.handle(), 2, infos, nullptr, shaders));
  stage.device.set_name(VK_OBJECT_TYPE_SHADER_EXT, shaders[0], "Corners");
  stage.device.set_name(VK_OBJECT_TYPE_SHADER_EXT, shaders[1], "Tint");

  stage.commands.begin();
  stage.canvas.begin(stage.commands);
  bind_cover(stage.buffer, pipeline, {8, 4});
  vkCmdDraw(stage.buffer, 3, 1, 0, 0);
  HARNESS_FUNCTION(stage.device, vkCmdBindShadersEXT)(stage.buffer, 2, stages, shaders);
  set_all_state(stage);
  vkCmdDraw(stage.buffer, 3, 1, 0, 0);
  stage.canvas.end(stage.commands);
  stage.commands.run();
  for (VkShaderEXT shader : shaders)
    HARNESS_FUNCTION(stage.device, vkDestroyShaderEXT)(stage.device.handle(), shader, nullptr);
}

// A ray tracing pipeline that is linked from a library, in a deferred operation.
void run_deferred_rays(std::string_view) {
  VkPhysicalDeviceRayTracingPipelineFeaturesKHR features{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_FEATURES_KHR, nullptr, VK_TRUE};
  Stage stage(
      {.extensions = {VK_KHR_RAY_TRACING_PIPELINE_EXTENSION_NAME,
                      VK_KHR_ACCELERATION_STRUCTURE_EXTENSION_NAME,
                      VK_KHR_DEFERRED_HOST_OPERATIONS_EXTENSION_NAME, VK_KHR_PIPELINE_LIBRARY_EXTENSION_NAME},
       .more_features = &features,
       .device_addresses = true});
  Device& device = stage.device;
  const VkPipelineShaderStageCreateInfo shader = stage.shader(VK_SHADER_STAGE_RAYGEN_BIT_KHR, "idle.rgen");
  const VkRayTracingShaderGroupCreateInfoKHR group{
      .sType = VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
      .closestHitShader = VK_SHADER_UNUSED_KHR,
      .anyHitShader = VK_SHADER_UNUSED_KHR,
      .intersectionShader = VK_SHADER_UNUSED_KHR};
  const VkRayTracingPipelineInterfaceCreateInfoKHR sizes{
      VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_INTERFACE_CREATE_INFO_KHR, nullptr, 16, 8};
  VkRayTracingPipelineCreateInfoKHR info{VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
                                         nullptr,
                                         VK_PIPELINE_CREATE_LIBRARY_BIT_KHR,
                                         1,
                                         &shader,
                                         1,
                                         &group,
                                         1,
                                         nullptr,
                                         &sizes,
                                         nullptr,
                                         stage.layout};
  const auto create = HARNESS_FUNCTION(device, vkCreateRayTracingPipelinesKHR);
  VkPipeline library{};
  check(create(device.handle(), VK_NULL_HANDLE, VK_NULL_HANDLE, 1, &info, nullptr, &library));
  stage.own(library, nullptr);
  const VkPipelineLibraryCreateInfoKHR parts{VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR, nullptr, 1,
                                             &library};
  info.flags = info.stageCount = info.groupCount = 0;
  info.pLibraryInfo = &parts;
  VkDeferredOperationKHR operation{};
  check(HARNESS_FUNCTION(device, vkCreateDeferredOperationKHR)(device.handle(), nullptr, &operation));
  VkPipeline pipeline{};
  VkResult result = create(device.handle(), operation, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline);
  while (result == VK_OPERATION_DEFERRED_KHR || result == VK_NOT_READY) {
    HARNESS_FUNCTION(device, vkDeferredOperationJoinKHR)(device.handle(), operation);
    result = HARNESS_FUNCTION(device, vkGetDeferredOperationResultKHR)(device.handle(), operation);
  }
  require(result >= VK_SUCCESS, "the deferred pipeline was not made");
  HARNESS_FUNCTION(device, vkDestroyDeferredOperationKHR)(device.handle(), operation, nullptr);
  stage.own(pipeline, "Rays");
  stage.destroy_modules();

  constexpr VkDeviceSize kHandleSize = 32;
  const Buffer table = device.create_buffer(
      512, VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT);
  const VkDeviceSize padding = -table.address % 256;
  const auto get_handles = HARNESS_FUNCTION(device, vkGetRayTracingShaderGroupHandlesKHR);
  check(get_handles(device.handle(), pipeline, 0, 1, kHandleSize, static_cast<char*>(table.data) + padding));
  const VkStridedDeviceAddressRegionKHR generation{table.address + padding, kHandleSize, kHandleSize};
  const VkStridedDeviceAddressRegionKHR none{};
  print_value("table", generation.deviceAddress);
  stage.commands.begin();
  vkCmdBindPipeline(stage.buffer, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, pipeline);
  HARNESS_FUNCTION(device, vkCmdTraceRaysKHR)(stage.buffer, &generation, &none, &none, &none, 2, 3, 1);
  stage.commands.run();
}

// Vertex shaders of 3 MiB that is thrown away, and then of 3, 2 and 5 MiB.
void run_oversized_shaders(std::string_view) {
  Stage stage;
  CoverState state(stage);
  std::vector<VkPipeline> pipelines;
  for (const size_t kib : {3000, 3072, 2048, 5120}) {
    const std::vector<uint32_t> code = padded(read_shader("cover.vert"), kib << 10);
    const VkShaderModuleCreateInfo info = module_info(code);
    check(vkCreateShaderModule(stage.device.handle(), &info, nullptr, &state.stages[0].module));
    if (kib != 3000) pipelines.push_back(stage.create(state.info, nullptr));
    vkDestroyShaderModule(stage.device.handle(), state.stages[0].module, nullptr);
  }
  draw_once_with(stage, pipelines);
}

}  // namespace sightline::harness
