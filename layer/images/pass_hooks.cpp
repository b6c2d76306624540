// Hooks around the commands that begin and end passes.
#include "layer/images/device_images.h"

namespace sightline::layer::images {
namespace {

template <auto Entry, class Contents>
VKAPI_ATTR void VKAPI_CALL begin_pass_object(VkCommandBuffer commands, const VkRenderPassBeginInfo* info,
                                             Contents contents) {
  DeviceImages& module = images_of(commands);
  if_own(commands, [&] {
    module.passes->begin(commands, attachments_of(device_of(commands), module.registry, *info),
                         Resolver::Pass::kObject, module.passes->are_wanted());
  });
  (module.inner.*Entry)(commands, info, contents);
}

template <auto Entry>
VKAPI_ATTR void VKAPI_CALL begin_dynamic_pass(VkCommandBuffer commands, const VkRenderingInfo* info) {
  DeviceImages& module = images_of(commands);
  std::optional<StoringRendering> storing;
  if_own(commands, [&] {
    const bool wanted = module.passes->are_wanted();
    const bool suspends = (info->flags & VK_RENDERING_SUSPENDING_BIT) != 0;
    // The parts of a pass have to agree, and they may be recorded at different times.
    if (wanted || suspends || (info->flags & VK_RENDERING_RESUMING_BIT) != 0) storing.emplace(*info);
    module.passes->begin(
        commands,
        suspends ? std::vector<Attachment>() : attachments_of(device_of(commands), module.registry, *info),
        Resolver::Pass::kDynamic, wanted);
  });
  (module.inner.*Entry)(commands, storing ? &storing->info() : info);
}

template <auto Entry, class... Arguments>
VKAPI_ATTR void VKAPI_CALL end_and_copy(VkCommandBuffer commands, Arguments... arguments) {
  DeviceImages& module = images_of(commands);
  (module.inner.*Entry)(commands, arguments...);
  if_own(commands, [&] { module.passes->end(commands); });
}

}  // namespace

void hook_passes(DeviceTable& table) {
  using Table = DeviceTable;
  replace_entry(table.vkCmdBeginRenderPass, begin_pass_object<&Table::vkCmdBeginRenderPass>);
  replace_entry(table.vkCmdBeginRenderPass2, begin_pass_object<&Table::vkCmdBeginRenderPass2>);
  replace_entry(table.vkCmdBeginRenderPass2KHR, begin_pass_object<&Table::vkCmdBeginRenderPass2KHR>);
  replace_entry(table.vkCmdBeginRendering, begin_dynamic_pass<&Table::vkCmdBeginRendering>);
  replace_entry(table.vkCmdBeginRenderingKHR, begin_dynamic_pass<&Table::vkCmdBeginRenderingKHR>);
  replace_entry(table.vkCmdEndRenderPass, end_and_copy<&Table::vkCmdEndRenderPass>);
  replace_entry(table.vkCmdEndRenderPass2, end_and_copy<&Table::vkCmdEndRenderPass2>);
  replace_entry(table.vkCmdEndRenderPass2KHR, end_and_copy<&Table::vkCmdEndRenderPass2KHR>);
  replace_entry(table.vkCmdEndRendering, end_and_copy<&Table::vkCmdEndRendering>);
  replace_entry(table.vkCmdEndRenderingKHR, end_and_copy<&Table::vkCmdEndRenderingKHR>);
  replace_entry(table.vkCmdEndRendering2EXT, end_and_copy<&Table::vkCmdEndRendering2EXT>);
  replace_entry(table.vkCmdEndRendering2KHR, end_and_copy<&Table::vkCmdEndRendering2KHR>);
}

}  // namespace sightline::layer::images
