#include "base/text.h"
#include "layer/hooks/handlers.h"
#include "layer/pipelines/command_describer.h"
#include "layer/struct_chain.h"

namespace sightline::layer {
namespace {

// VK_RENDERING_CONTENTS_INLINE_BIT_KHR, which older headers lack.
constexpr VkRenderingFlags kContentsInline = 0x10;

std::string name_or_description(std::string name, VkExtent2D size) {
  return name.empty() ? concat("Render pass ", size.width, "×", size.height) : std::move(name);
}

Subpass inherited_subpass(const CommandBuffer& buffer, const VkCommandBufferInheritanceInfo& inheritance) {
  if (inheritance.renderPass != VK_NULL_HANDLE) {
    return {buffer.device().objects.view_mask(inheritance.renderPass, inheritance.subpass)};
  }
  const auto* rendering = find_in_chain<VkCommandBufferInheritanceRenderingInfo>(
      inheritance.pNext, VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_RENDERING_INFO);
  return {rendering != nullptr ? rendering->viewMask : 0};
}

void enter_subpass(CommandBuffer& buffer, uint32_t index, VkSubpassContents contents) {
  buffer.subpass_index = index;
  buffer.enter_subpass({buffer.device().objects.view_mask(buffer.render_pass, index),
                        contents == VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS});
}

}  // namespace

void after_vkBeginCommandBuffer(CommandBuffer& buffer, const VkCommandBufferBeginInfo* info) {
  // A primary's inheritance pointer and flag are ignored, and may hold anything.
  const bool continues_pass = buffer.is_secondary() &&
                              (info->flags & VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT) != 0 &&
                              info->pInheritanceInfo != nullptr;
  buffer.begin(info->flags, continues_pass ? std::optional(inherited_subpass(buffer, *info->pInheritanceInfo))
                                           : std::nullopt);
  CommandDescriber::follow_if_wanted(buffer, buffer.is_secondary() && info->pInheritanceInfo != nullptr &&
                                                 info->pInheritanceInfo->pipelineStatistics != 0);
}

void before_vkEndCommandBuffer(CommandBuffer& buffer) {
  buffer.end();
  if (buffer.describer != nullptr) buffer.describer->forget_state();
}

void after_vkResetCommandBuffer(CommandBuffer& buffer, VkCommandBufferResetFlags) {
  buffer.reset();
}

void before_vkCmdBeginRenderPass(CommandBuffer& buffer, const VkRenderPassBeginInfo* info,
                                 VkSubpassContents) {
  const ObjectFacts& objects = buffer.device().objects;
  std::string name = objects.name(VK_OBJECT_TYPE_RENDER_PASS, id_of(info->renderPass));
  if (name.empty()) name = objects.name(VK_OBJECT_TYPE_FRAMEBUFFER, id_of(info->framebuffer));
  buffer.before_pass(
      {name_or_description(std::move(name), info->renderArea.extent), info->renderArea.extent});
}

void after_vkCmdBeginRenderPass(CommandBuffer& buffer, const VkRenderPassBeginInfo* info,
                                VkSubpassContents contents) {
  buffer.render_pass = info->renderPass;
  enter_subpass(buffer, 0, contents);
}

void before_vkCmdBeginRenderPass2(CommandBuffer& buffer, const VkRenderPassBeginInfo* info,
                                  const VkSubpassBeginInfo* subpass) {
  before_vkCmdBeginRenderPass(buffer, info, subpass->contents);
}

void after_vkCmdBeginRenderPass2(CommandBuffer& buffer, const VkRenderPassBeginInfo* info,
                                 const VkSubpassBeginInfo* subpass) {
  after_vkCmdBeginRenderPass(buffer, info, subpass->contents);
}

void after_vkCmdNextSubpass(CommandBuffer& buffer, VkSubpassContents contents) {
  enter_subpass(buffer, buffer.subpass_index + 1, contents);
}

void after_vkCmdNextSubpass2(CommandBuffer& buffer, const VkSubpassBeginInfo* subpass,
                             const VkSubpassEndInfo*) {
  after_vkCmdNextSubpass(buffer, subpass->contents);
}

void after_vkCmdEndRenderPass(CommandBuffer& buffer) {
  buffer.after_pass();
}

void after_vkCmdEndRenderPass2(CommandBuffer& buffer, const VkSubpassEndInfo*) {
  buffer.after_pass();
}

// Dynamic rendering has no object to name, so its first attachment stands in.
void before_vkCmdBeginRendering(CommandBuffer& buffer, const VkRenderingInfo* info) {
  const VkRenderingAttachmentInfo* target =
      info->colorAttachmentCount != 0 ? info->pColorAttachments : info->pDepthAttachment;
  std::string name;
  if (target != nullptr)
    name = buffer.device().objects.name(VK_OBJECT_TYPE_IMAGE_VIEW, id_of(target->imageView));
  buffer.before_pass({name_or_description(std::move(name), info->renderArea.extent), info->renderArea.extent,
                      (info->flags & VK_RENDERING_RESUMING_BIT) != 0,
                      (info->flags & VK_RENDERING_SUSPENDING_BIT) != 0});
}

void after_vkCmdBeginRendering(CommandBuffer& buffer, const VkRenderingInfo* info) {
  constexpr VkRenderingFlags kSecondaries = VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT;
  buffer.enter_subpass({info->viewMask, (info->flags & (kSecondaries | kContentsInline)) == kSecondaries});
}

void after_vkCmdEndRendering(CommandBuffer& buffer) {
  buffer.after_pass();
}

void after_vkCmdEndRendering2(CommandBuffer& buffer, const void*) {
  buffer.after_pass();
}

void after_vkCmdBeginDebugUtilsLabelEXT(CommandBuffer& buffer, const VkDebugUtilsLabelEXT* label) {
  buffer.begin_label(label_text(label != nullptr ? label->pLabelName : nullptr));
}

void before_vkCmdEndDebugUtilsLabelEXT(CommandBuffer& buffer) {
  buffer.end_label();
}

void after_vkCmdDebugMarkerBeginEXT(CommandBuffer& buffer, const VkDebugMarkerMarkerInfoEXT* marker) {
  buffer.begin_label(label_text(marker != nullptr ? marker->pMarkerName : nullptr));
}

void before_vkCmdDebugMarkerEndEXT(CommandBuffer& buffer) {
  buffer.end_label();
}

void before_vkCmdBeginQuery(CommandBuffer& buffer, VkQueryPool pool, uint32_t, VkQueryControlFlags) {
  buffer.note_action();
  if (buffer.describer != nullptr) buffer.describer->note_programs_query(pool, true);
}

void before_vkCmdBeginQueryIndexedEXT(CommandBuffer& buffer, VkQueryPool pool, uint32_t query,
                                      VkQueryControlFlags flags, uint32_t) {
  before_vkCmdBeginQuery(buffer, pool, query, flags);
}

// A performance query over a whole command buffer has to be ended by its last command.
void before_vkCmdEndQuery(CommandBuffer& buffer, VkQueryPool pool, uint32_t) {
  buffer.end_run();
  if (buffer.describer != nullptr) buffer.describer->note_programs_query(pool, false);
}

void before_vkCmdEndQueryIndexedEXT(CommandBuffer& buffer, VkQueryPool pool, uint32_t query, uint32_t) {
  before_vkCmdEndQuery(buffer, pool, query);
}

void before_vkCmdBindShadersEXT(CommandBuffer& buffer, uint32_t count, const VkShaderStageFlagBits* stages,
                                const VkShaderEXT* shaders) {
  for (uint32_t i = 0; i < count; ++i)
    buffer.bind_shader_object(stages[i], shaders != nullptr ? id_of(shaders[i]) : 0);
}

void around_vkCmdExecuteCommands(CommandBuffer& buffer, Function function, PFN_vkCmdExecuteCommands next,
                                 uint32_t count, const VkCommandBuffer* secondaries) {
  const CallTimer timer(function);
  uint32_t passed_on = 0;
  for (uint32_t i = 0; i < count; ++i) {
    const CommandBuffer* secondary = find_command_buffer(secondaries[i]);
    if (secondary == nullptr) continue;
    if (i > passed_on && buffer.writes_before(*secondary)) {
      next(buffer.handle(), i - passed_on, secondaries + passed_on);
      passed_on = i;
    }
    buffer.execute(*secondary);
  }
  next(buffer.handle(), count - passed_on, secondaries + passed_on);
  timer.stop();
  if (buffer.describer != nullptr) buffer.describer->forget_state();
}

}  // namespace sightline::layer
