// The generated tables and hooks, and the little that they call.
#include <cstddef>

#include "layer/failure.h"
#include "layer/pipelines/command_describer.h"

namespace sightline::layer {
namespace command_tables {
namespace {

using command_text::Scope;

CommandDescriber* describer_of(VkCommandBuffer handle) {
  const CommandBuffer* buffer = find_command_buffer(handle);
  return buffer != nullptr ? buffer->describer : nullptr;
}

const DeviceTable& inner_table(const void* handle) {
  return pipelines_of(device_of(handle)).inner();
}

void forget_name(VkDevice handle, VkObjectType type, uint64_t object) noexcept {
  Device& device = device_of(handle);
  if (!device.is_inherited()) guarded([&] { device.objects.forget(type, object); });
}

// Sets also go with their pool, so a handle's name is forgotten when the handle comes again.
VKAPI_ATTR VkResult VKAPI_CALL allocate_sets(VkDevice device, const VkDescriptorSetAllocateInfo* info,
                                             VkDescriptorSet* sets) {
  const VkResult result = inner_table(device).vkAllocateDescriptorSets(device, info, sets);
  for (uint32_t i = 0; result == VK_SUCCESS && i < info->descriptorSetCount; ++i)
    forget_name(device, VK_OBJECT_TYPE_DESCRIPTOR_SET, id_of(sets[i]));
  return result;
}

// The same for the images of a swapchain that has gone.
VKAPI_ATTR VkResult VKAPI_CALL create_image(VkDevice device, const VkImageCreateInfo* info,
                                            const VkAllocationCallbacks* allocator, VkImage* image) {
  const VkResult result = inner_table(device).vkCreateImage(device, info, allocator, image);
  if (result == VK_SUCCESS) forget_name(device, VK_OBJECT_TYPE_IMAGE, id_of(*image));
  return result;
}

#include "layer/command_tables.inc"

}  // namespace
}  // namespace command_tables

const ValueType& type_named(std::string_view name) {
  return **std::find_if(std::begin(command_tables::kNamedTypes), std::end(command_tables::kNamedTypes),
                        [&](const ValueType* type) { return type->name == name; });
}

const ValueType* type_of_pipeline_struct(VkStructureType type) {
  for (const auto& [known, table] : command_tables::kPipelineStructs) {
    if (known == type) return table;
  }
  return nullptr;
}

void install_describing_hooks(DeviceTable& table) {
  command_tables::install(table);
  table.vkAllocateDescriptorSets = command_tables::allocate_sets;
  table.vkCreateImage = command_tables::create_image;
}

}  // namespace sightline::layer
