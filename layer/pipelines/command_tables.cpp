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
  if (device.is_inherited()) return;
  guarded([&] {
    device.objects.forget(type, object);
    if (type == VK_OBJECT_TYPE_DESCRIPTOR_UPDATE_TEMPLATE)
      pipelines_of(device).note_template(object, std::nullopt);
  });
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

template <PFN_vkCreateDescriptorUpdateTemplate DeviceTable::*alias>
VKAPI_ATTR VkResult VKAPI_CALL create_template(VkDevice handle,
                                               const VkDescriptorUpdateTemplateCreateInfo* info,
                                               const VkAllocationCallbacks* allocator,
                                               VkDescriptorUpdateTemplate* created) {
  const VkResult result = (inner_table(handle).*alias)(handle, info, allocator, created);
  const Device& device = device_of(handle);
  if (result == VK_SUCCESS && info->templateType != VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_DESCRIPTOR_SET &&
      !device.is_inherited())
    guarded(
        [&] { pipelines_of(device).note_template(id_of(*created), bind_point_of(info->pipelineBindPoint)); });
  return result;
}

template <PFN_vkCreateDescriptorUpdateTemplate DeviceTable::*alias>
void wrap_template_creation(DeviceTable& table) {
  if (table.*alias != nullptr) table.*alias = create_template<alias>;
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
  command_tables::wrap_template_creation<&DeviceTable::vkCreateDescriptorUpdateTemplate>(table);
  command_tables::wrap_template_creation<&DeviceTable::vkCreateDescriptorUpdateTemplateKHR>(table);
}

}  // namespace sightline::layer
