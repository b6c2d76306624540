#include "harness/device.h"

#include <algorithm>
#include <cstring>

#include "base/text.h"

namespace sightline::harness {
namespace {

template <class Item, class Function, class... Arguments>
std::vector<Item> enumerate(Function function, Arguments... arguments) {
  uint32_t count = 0;
  function(arguments..., &count, nullptr);
  std::vector<Item> items(count);
  function(arguments..., &count, items.data());
  return items;
}

void skip_unless_present(const std::vector<const char*>& wanted,
                         const std::vector<VkExtensionProperties>& present) {
  for (const std::string_view name : wanted) {
    const auto matches = [&](const VkExtensionProperties& other) { return name == other.extensionName; };
    if (std::none_of(present.begin(), present.end(), matches)) skip(concat("the driver lacks ", name));
  }
}

}  // namespace

Instance::Instance(std::vector<const char*> extensions) {
  if (!extensions.empty()) {
    skip_unless_present(extensions,
                        enumerate<VkExtensionProperties>(vkEnumerateInstanceExtensionProperties, nullptr));
  }
  extensions.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pApplicationInfo = &application,
                                  .enabledExtensionCount = static_cast<uint32_t>(extensions.size()),
                                  .ppEnabledExtensionNames = extensions.data()};
  check(vkCreateInstance(&info, nullptr, &handle_));
}

Instance::~Instance() {
  vkDestroyInstance(handle_, nullptr);
}

VkPhysicalDevice Instance::best_device() const {
  VkPhysicalDevice best{};
  for (VkPhysicalDevice device : enumerate<VkPhysicalDevice>(vkEnumeratePhysicalDevices, handle_)) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(device, &properties);
    if (properties.apiVersion < VK_API_VERSION_1_3) continue;
    if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU) return device;
    if (best == nullptr || properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU) best = device;
  }
  require(best != nullptr, "there is no Vulkan 1.3 device");
  return best;
}

Device::Device(const Instance& instance, const DeviceSetup& setup) : physical_(instance.best_device()) {
  vkGetPhysicalDeviceProperties(physical_, &properties_);
  skip_unless_present(setup.extensions, enumerate<VkExtensionProperties>(vkEnumerateDeviceExtensionProperties,
                                                                         physical_, nullptr));
  const auto families =
      enumerate<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, physical_);
  constexpr float kPriorities[] = {1, 1};
  constexpr VkQueueFlags kVideoAndOpticalFlow = 0x20 | 0x40 | 0x100;
  std::vector<VkDeviceQueueCreateInfo> requests;
  for (uint32_t family = 0; family < families.size(); ++family) {
    if ((families[family].queueFlags & kVideoAndOpticalFlow) != 0) continue;
    if ((families[family].queueFlags & VK_QUEUE_TRANSFER_BIT) == 0) continue;
    requests.push_back({.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                        .queueFamilyIndex = family,
                        .queueCount = std::min(families[family].queueCount, 2U),
                        .pQueuePriorities = kPriorities});
  }
  create_device(setup, requests);

  for (const VkDeviceQueueCreateInfo& request : requests) {
    const VkQueueFamilyProperties& family = families[request.queueFamilyIndex];
    Queue queue{{}, request.queueFamilyIndex, family.queueFlags, family.timestampValidBits};
    vkGetDeviceQueue(handle_, queue.family, 0, &queue.handle);
    queues_.push_back(queue);
    if (request.queueCount == 1) continue;
    const VkDeviceQueueInfo2 second{
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_INFO_2, .queueFamilyIndex = queue.family, .queueIndex = 1};
    vkGetDeviceQueue2(handle_, &second, &queue.handle);
    queues_.push_back(queue);
  }
  if (queues_.empty() || (main_queue().flags & VK_QUEUE_GRAPHICS_BIT) == 0) {
    skip("the first queue family cannot draw");
  }
}

void Device::create_device(const DeviceSetup& setup, const std::vector<VkDeviceQueueCreateInfo>& queues) {
  VkPhysicalDeviceFeatures supported;
  vkGetPhysicalDeviceFeatures(physical_, &supported);
  VkPhysicalDeviceVulkan13Features features13{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                              .pNext = setup.more_features,
                                              .synchronization2 = VK_TRUE,
                                              .dynamicRendering = VK_TRUE,
                                              .maintenance4 = VK_TRUE};
  VkPhysicalDeviceVulkan12Features features12{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                              .pNext = &features13,
                                              .drawIndirectCount = VK_TRUE,
                                              .timelineSemaphore = VK_TRUE,
                                              .bufferDeviceAddress = setup.device_addresses ? 1U : 0U};
  VkPhysicalDeviceVulkan11Features features11{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
                                              .pNext = &features12,
                                              .multiview = VK_TRUE};
  const VkPhysicalDeviceFeatures2 features{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
      .pNext = &features11,
      .features = {.occlusionQueryPrecise = supported.occlusionQueryPrecise,
                   .pipelineStatisticsQuery = supported.pipelineStatisticsQuery}};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = setup.whole_chain != nullptr ? setup.whole_chain : &features,
                                .queueCreateInfoCount = static_cast<uint32_t>(queues.size()),
                                .pQueueCreateInfos = queues.data(),
                                .enabledExtensionCount = static_cast<uint32_t>(setup.extensions.size()),
                                .ppEnabledExtensionNames = setup.extensions.data()};
  check(vkCreateDevice(physical_, &info, nullptr, &handle_));
}

Device::~Device() {
  for (; !destructors_.empty(); destructors_.pop_back()) destructors_.back()();
  vkDestroyDevice(handle_, nullptr);
}

PFN_vkVoidFunction Device::function(const char* name) const {
  const PFN_vkVoidFunction found = vkGetDeviceProcAddr(handle_, name);
  if (found == nullptr) fail(concat(name, " is missing"));
  return found;
}

void Device::on_destruction(std::function<void()> action) {
  const std::lock_guard lock(mutex_);
  destructors_.push_back(std::move(action));
}

VkDeviceMemory Device::allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags flags,
                                const void* chain) {
  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(physical_, &memory);
  for (uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
    if ((needs.memoryTypeBits >> type & 1) == 0) continue;
    if ((memory.memoryTypes[type].propertyFlags & flags) != flags) continue;
    return create(vkAllocateMemory, vkFreeMemory,
                  VkMemoryAllocateInfo{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, chain, needs.size, type});
  }
  skip("the device has no suitable memory type");
}

Buffer Device::create_buffer(VkDeviceSize size, VkBufferUsageFlags usage) {
  const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage};
  Buffer buffer{create(vkCreateBuffer, vkDestroyBuffer, info)};
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(handle_, buffer.handle, &needs);
  const bool addressed = (usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT) != 0;
  const VkMemoryAllocateFlagsInfo flags{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                        .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  VkDeviceMemory memory =
      allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
               addressed ? &flags : nullptr);
  check(vkBindBufferMemory(handle_, buffer.handle, memory, 0));
  check(vkMapMemory(handle_, memory, 0, VK_WHOLE_SIZE, 0, &buffer.data));
  std::memset(buffer.data, 0, size);
  if (addressed) {
    const VkBufferDeviceAddressInfo which{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr,
                                          buffer.handle};
    buffer.address = vkGetBufferDeviceAddress(handle_, &which);
  }
  return buffer;
}

VkFence Device::create_fence() {
  return create(vkCreateFence, vkDestroyFence, VkFenceCreateInfo{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO});
}

VkSemaphore Device::create_semaphore(VkSemaphoreType type) {
  const VkSemaphoreTypeCreateInfo kind{VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, nullptr, type};
  return create(vkCreateSemaphore, vkDestroySemaphore,
                VkSemaphoreCreateInfo{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &kind});
}

VkQueryPool Device::create_query_pool(VkQueryType type, uint32_t count,
                                      VkQueryPipelineStatisticFlags statistics) {
  return create(
      vkCreateQueryPool, vkDestroyQueryPool,
      VkQueryPoolCreateInfo{VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0, type, count, statistics});
}

void Device::wait(VkFence fence) const {
  check(vkWaitForFences(handle_, 1, &fence, VK_TRUE, UINT64_MAX));
  check(vkResetFences(handle_, 1, &fence));
}

void Device::set_name(VkObjectType type, const void* object, const char* name) const {
  const VkDebugUtilsObjectNameInfoEXT info{VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT, nullptr, type,
                                           reinterpret_cast<uint64_t>(object), name};
  check(HARNESS_FUNCTION(*this, vkSetDebugUtilsObjectNameEXT)(handle_, &info));
}

}  // namespace sightline::harness
