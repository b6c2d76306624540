#include "scene.h"

#include <bit>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <span>
#include <vector>

#include "base/os/process.h"
#include "base/text.h"
#include "triangle.frag.h"
#include "triangle.vert.h"

namespace sightline::benchmark {
namespace {

constexpr VkFormat kFormat = VK_FORMAT_R8G8B8A8_UNORM;

int preference(VkPhysicalDeviceType type) {
  if (type == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU) return 3;
  return type == VK_PHYSICAL_DEVICE_TYPE_CPU ? 1 : 2;
}

std::optional<uint32_t> timed_graphics_family(VkPhysicalDevice gpu) {
  uint32_t count = 0;
  vkGetPhysicalDeviceQueueFamilyProperties(gpu, &count, nullptr);
  std::vector<VkQueueFamilyProperties> families(count);
  vkGetPhysicalDeviceQueueFamilyProperties(gpu, &count, families.data());
  for (uint32_t i = 0; i < count; ++i) {
    if ((families[i].queueFlags & VK_QUEUE_GRAPHICS_BIT) != 0 && families[i].timestampValidBits != 0)
      return i;
  }
  return std::nullopt;
}

VkPipelineShaderStageCreateInfo create_stage(VkDevice device, VkShaderStageFlagBits stage,
                                             std::span<const uint32_t> code) {
  const VkShaderModuleCreateInfo info{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                      .codeSize = code.size_bytes(),
                                      .pCode = code.data()};
  VkShaderModule shader = VK_NULL_HANDLE;
  check(vkCreateShaderModule(device, &info, nullptr, &shader), "create a shader");
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
          .stage = stage,
          .module = shader,
          .pName = "main"};
}

}  // namespace

void fail(std::string_view message) {
  os::write_to_standard_error(concat("overhead-workload: ", message, "\n"));
  std::_Exit(2);
}

void check(VkResult result, std::string_view action) {
  if (result != VK_SUCCESS)
    fail(concat("Cannot ", action, ": Vulkan returned ", static_cast<int>(result), "."));
}

Scene::Scene() {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .pApplicationName = "overhead-workload",
                                      .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pApplicationInfo = &application};
  check(vkCreateInstance(&info, nullptr, &instance_), "create an instance");
  choose_gpu();
  create_device();
  create_target();
  create_pipeline();
}

Scene::~Scene() {
  vkDestroyPipeline(device, pipeline, nullptr);
  vkDestroyPipelineLayout(device, layout, nullptr);
  vkDestroyImageView(device, view, nullptr);
  vkDestroyImage(device, image, nullptr);
  vkFreeMemory(device, memory_, nullptr);
  vkDestroyFence(device, fence_, nullptr);
  vkDestroyDevice(device, nullptr);
  vkDestroyInstance(instance_, nullptr);
}

void Scene::submit_and_wait(const VkSubmitInfo& submit) const {
  check(vkQueueSubmit(queue_, 1, &submit, fence_), "submit");
  check(vkWaitForFences(device, 1, &fence_, VK_TRUE, UINT64_MAX), "wait for the frame");
  check(vkResetFences(device, 1, &fence_), "reset the fence");
}

void Scene::choose_gpu() {
  uint32_t count = 0;
  check(vkEnumeratePhysicalDevices(instance_, &count, nullptr), "list GPUs");
  std::vector<VkPhysicalDevice> gpus(count);
  check(vkEnumeratePhysicalDevices(instance_, &count, gpus.data()), "list GPUs");
  int best = 0;
  for (VkPhysicalDevice gpu : gpus) {
    VkPhysicalDeviceProperties candidate;
    vkGetPhysicalDeviceProperties(gpu, &candidate);
    const auto family = timed_graphics_family(gpu);
    if (!family || candidate.apiVersion < VK_API_VERSION_1_3 || preference(candidate.deviceType) <= best)
      continue;
    best = preference(candidate.deviceType);
    gpu_ = gpu;
    properties = candidate;
    queue_family = *family;
  }
  if (best == 0) fail("No device has Vulkan 1.3 and timestamps; install a newer driver, or lavapipe.");

  VkPhysicalDeviceDriverProperties about{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
  VkPhysicalDeviceProperties2 chain{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &about};
  vkGetPhysicalDeviceProperties2(gpu_, &chain);
  driver = concat(about.driverName, " ", about.driverInfo);
}

void Scene::create_device() {
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = queue_family,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  VkPhysicalDeviceVulkan13Features features{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                            .dynamicRendering = VK_TRUE};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &features,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue};
  check(vkCreateDevice(gpu_, &info, nullptr, &device), "create a device");
  vkGetDeviceQueue(device, queue_family, 0, &queue_);
  const VkFenceCreateInfo fence{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
  check(vkCreateFence(device, &fence, nullptr, &fence_), "create a fence");
}

void Scene::create_target() {
  const VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                               .imageType = VK_IMAGE_TYPE_2D,
                               .format = kFormat,
                               .extent = {kExtent.width, kExtent.height, 1},
                               .mipLevels = 1,
                               .arrayLayers = 1,
                               .samples = VK_SAMPLE_COUNT_1_BIT,
                               .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT};
  check(vkCreateImage(device, &info, nullptr, &image), "create the target");

  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(device, image, &needs);
  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(gpu_, &memory);
  uint32_t local_types = 0;
  for (uint32_t i = 0; i < memory.memoryTypeCount; ++i) {
    if ((memory.memoryTypes[i].propertyFlags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT) != 0)
      local_types |= 1U << i;
  }
  const VkMemoryAllocateInfo allocation{
      .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
      .allocationSize = needs.size,
      .memoryTypeIndex = static_cast<uint32_t>(std::countr_zero(needs.memoryTypeBits & local_types))};
  check(vkAllocateMemory(device, &allocation, nullptr, &memory_), "allocate the target");
  check(vkBindImageMemory(device, image, memory_, 0), "bind the target");

  const VkImageViewCreateInfo view_info{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                        .image = image,
                                        .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                        .format = kFormat,
                                        .subresourceRange = kWholeImage};
  check(vkCreateImageView(device, &view_info, nullptr, &view), "create the target's view");
}

void Scene::create_pipeline() {
  const VkPushConstantRange range{VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(Corner)};
  const VkPipelineLayoutCreateInfo layout_info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                               .pushConstantRangeCount = 1,
                                               .pPushConstantRanges = &range};
  check(vkCreatePipelineLayout(device, &layout_info, nullptr, &layout), "create a pipeline layout");

  const std::array stages = {create_stage(device, VK_SHADER_STAGE_VERTEX_BIT, triangle_vert),
                             create_stage(device, VK_SHADER_STAGE_FRAGMENT_BIT, triangle_frag)};
  const VkPipelineVertexInputStateCreateInfo input{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  const VkViewport viewport{0, 0, kExtent.width, kExtent.height, 0, 1};
  const VkRect2D scissor{{}, kExtent};
  const VkPipelineViewportStateCreateInfo viewports{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
      .viewportCount = 1,
      .pViewports = &viewport,
      .scissorCount = 1,
      .pScissors = &scissor};
  const VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo samples{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  const VkPipelineColorBlendAttachmentState opaque{.colorWriteMask =
                                                       VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                                                       VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT};
  const VkPipelineColorBlendStateCreateInfo blend{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = 1,
      .pAttachments = &opaque};
  const VkPipelineRenderingCreateInfo rendering{.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                .colorAttachmentCount = 1,
                                                .pColorAttachmentFormats = &kFormat};
  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .pNext = &rendering,
                                          .stageCount = stages.size(),
                                          .pStages = stages.data(),
                                          .pVertexInputState = &input,
                                          .pInputAssemblyState = &assembly,
                                          .pViewportState = &viewports,
                                          .pRasterizationState = &raster,
                                          .pMultisampleState = &samples,
                                          .pColorBlendState = &blend,
                                          .layout = layout};
  check(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline), "create a pipeline");
  for (const auto& stage : stages) vkDestroyShaderModule(device, stage.module, nullptr);
}

}  // namespace sightline::benchmark
