#include "images/program/stage.h"

#include <cmath>

namespace sightline::scenes {
namespace {

VkClearValue colour_value(const Scene& scene, const Paint& paint) {
  VkClearValue value{};
  for (size_t i = 0; i < paint.colour.size(); ++i) {
    if (scene.colour == VK_FORMAT_R32G32_UINT) {
      value.color.uint32[i] = static_cast<uint32_t>(std::abs(paint.colour[i]) * kIntegerScale);
    } else {
      value.color.float32[i] = paint.colour[i];
    }
  }
  return value;
}

VkClearValue depth_value(const Paint& paint) {
  return {.depthStencil = {paint.depth, paint.stencil}};
}

void change_layout(VkCommandBuffer commands, VkImage image, VkImageAspectFlags aspects, VkImageLayout from,
                   VkImageLayout to) {
  const VkImageMemoryBarrier barrier{VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                     nullptr,
                                     VK_ACCESS_MEMORY_WRITE_BIT,
                                     VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                     from,
                                     to,
                                     VK_QUEUE_FAMILY_IGNORED,
                                     VK_QUEUE_FAMILY_IGNORED,
                                     image,
                                     {aspects, 0, VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS}};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
                       nullptr, 0, nullptr, 1, &barrier);
}

}  // namespace

Stage::Stage(harness::Device& device, const Scene& scene, bool separate_layouts, VkBuffer more_blue)
    : device_(device),
      scene_(scene),
      more_blue_(more_blue),
      targets_(device, scene, separate_layouts),
      reader_(device, scene, targets_.output) {
  if (scene.api != Api::kDynamic) {
    passes_ = {create_pass(device, scene, targets_, 0), create_pass(device, scene, targets_, 1)};
    framebuffer_ = create_framebuffer(device, scene, targets_, passes_[0]);
  }
  if (!scene.draws) return;
  const VkPushConstantRange constants{VK_SHADER_STAGE_VERTEX_BIT, 0, offsetof(Paint, stencil)};
  layout_ = device.create(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                          VkPipelineLayoutCreateInfo{VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr,
                                                     0, 0, nullptr, 1, &constants});
  painter_ = create_painter(device, scene, layout_, passes_[0]);
}

harness::Commands& Stage::begin_buffer(VkCommandBufferLevel level,
                                       const VkCommandBufferInheritanceInfo* inherited) {
  if (next_buffer_ == buffers_.end())
    next_buffer_ = buffers_.emplace(next_buffer_, device_, device_.main_queue(), level);
  harness::Commands& commands = *next_buffer_++;
  const bool continues = inherited != nullptr && inherited->renderPass != VK_NULL_HANDLE;
  commands.begin(usage_ | (continues ? VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT : 0), inherited);
  if (level == VK_COMMAND_BUFFER_LEVEL_PRIMARY) primaries_.push_back(&commands);
  return commands;
}

// The pipeline is bound once, so that the second pass shows whether the layer has left it alone.
void Stage::prepare(VkCommandBuffer commands) const {
  for (const Target& target : targets_.all()) {
    const auto change = [&](VkImageAspectFlags aspects, VkImageLayout layout) {
      change_layout(commands, target.image, aspects, VK_IMAGE_LAYOUT_UNDEFINED, layout);
    };
    if (target.aspects == VK_IMAGE_ASPECT_COLOR_BIT) {
      change(target.aspects, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
    } else if (targets_.depth_layout == targets_.stencil_layout) {
      change(target.aspects, targets_.depth_layout);
    } else {
      change(VK_IMAGE_ASPECT_DEPTH_BIT, targets_.depth_layout);
      change(VK_IMAGE_ASPECT_STENCIL_BIT, targets_.stencil_layout);
    }
  }
  if (!scene_.draws) return;
  const VkDeviceSize offset = 0;
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, painter_);
  vkCmdBindVertexBuffers(commands, 0, 1, &more_blue_, &offset);
}

void Stage::show_to_shaders(VkCommandBuffer commands) const {
  if (scene_.api != Api::kDynamic) return;
  change_layout(commands, targets_.colour.image, VK_IMAGE_ASPECT_COLOR_BIT,
                VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
}

void Stage::begin_pass(VkCommandBuffer commands, int index, VkRenderingFlags flags) const {
  const VkClearValue clears[] = {colour_value(scene_, kBackground), depth_value(kBackground),
                                 colour_value(scene_, kBackground)};
  if (scene_.api != Api::kDynamic) {
    const VkImageView views[] = {targets_.colour.view, targets_.depth.view};
    const VkRenderPassAttachmentBeginInfo given{VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO, nullptr,
                                                2, views};
    const VkRenderPassBeginInfo info{VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                     scene_.quirk == Quirk::kImageless ? &given : nullptr,
                                     passes_[index],
                                     framebuffer_,
                                     {{}, scene_.size},
                                     3,
                                     clears};
    const VkSubpassBeginInfo subpass{VK_STRUCTURE_TYPE_SUBPASS_BEGIN_INFO, nullptr,
                                     scene_.quirk == Quirk::kDrawsInSecondary
                                         ? VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS
                                         : VK_SUBPASS_CONTENTS_INLINE};
    return scene_.api == Api::kPass1 ? vkCmdBeginRenderPass(commands, &info, subpass.contents)
                                     : vkCmdBeginRenderPass2(commands, &info, &subpass);
  }
  const VkAttachmentLoadOp load = index == 0 ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD;
  constexpr VkImageLayout kLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
  const VkRenderingAttachmentInfo colour{VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                         nullptr,
                                         targets_.colour.view,
                                         kLayout,
                                         scene_.resolves ? VK_RESOLVE_MODE_AVERAGE_BIT : VK_RESOLVE_MODE_NONE,
                                         targets_.resolved.view,
                                         kLayout,
                                         load,
                                         VK_ATTACHMENT_STORE_OP_STORE,
                                         clears[0]};
  const VkRenderingAttachmentInfo depth{
      .sType = colour.sType,
      .imageView = targets_.depth.view,
      .imageLayout = targets_.depth_layout,
      .loadOp = load,
      .storeOp = index == 0 ? VK_ATTACHMENT_STORE_OP_STORE : VK_ATTACHMENT_STORE_OP_DONT_CARE,
      .clearValue = clears[1]};
  VkRenderingAttachmentInfo stencil = depth;
  stencil.imageLayout = targets_.stencil_layout;
  const VkRenderingInfo info{VK_STRUCTURE_TYPE_RENDERING_INFO,
                             nullptr,
                             flags,
                             {{}, scene_.size},
                             scene_.layers,
                             scene_.view_mask,
                             1,
                             &colour,
                             &depth,
                             has_stencil(scene_.depth) ? &stencil : nullptr};
  vkCmdBeginRendering(commands, &info);
}

void Stage::end_pass(VkCommandBuffer commands) const {
  const VkSubpassEndInfo end{VK_STRUCTURE_TYPE_SUBPASS_END_INFO};
  if (scene_.api == Api::kDynamic) vkCmdEndRendering(commands);
  if (scene_.api == Api::kPass1) vkCmdEndRenderPass(commands);
  if (scene_.api == Api::kPass2) vkCmdEndRenderPass2(commands, &end);
}

void Stage::paint(VkCommandBuffer commands, int index) const {
  const Paint& paint = kPaints[index];
  if (scene_.draws) {
    vkCmdPushConstants(commands, layout_, VK_SHADER_STAGE_VERTEX_BIT, 0, offsetof(Paint, stencil), &paint);
    const auto [corner, size] = paint.area;
    const VkViewport viewport{static_cast<float>(corner.x),
                              static_cast<float>(corner.y),
                              static_cast<float>(size.width),
                              static_cast<float>(size.height),
                              0,
                              1};
    vkCmdSetViewport(commands, 0, 1, &viewport);
    vkCmdSetStencilReference(commands, VK_STENCIL_FACE_FRONT_AND_BACK, paint.stencil);
    return vkCmdDraw(commands, 4, 1, 0, 0);
  }
  const VkClearAttachment clears[] = {{VK_IMAGE_ASPECT_COLOR_BIT, 0, colour_value(scene_, paint)},
                                      {targets_.depth.aspects, 0, depth_value(paint)}};
  for (uint32_t layer = 0; layer < (scene_.view_mask != 0 ? 1 : scene_.layers); ++layer) {
    VkClearRect area{paint.area, layer, 1};
    area.rect.offset.x += static_cast<int32_t>(layer);
    vkCmdClearAttachments(commands, scene_.depth != VK_FORMAT_UNDEFINED ? 2 : 1, clears, 1, &area);
  }
}

void Stage::record(VkCommandBufferUsageFlags usage) {
  usage_ = usage;
  next_buffer_ = buffers_.begin();
  primaries_.clear();
  harness::Commands* primary = &begin_buffer(VK_COMMAND_BUFFER_LEVEL_PRIMARY);
  prepare(primary->handle());
  for (int index = 0; index < 2; ++index) {
    VkCommandBufferInheritanceInfo inherited{VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO, nullptr,
                                             passes_[index]};
    const bool has_secondary =
        scene_.quirk == Quirk::kInSecondary || scene_.quirk == Quirk::kDrawsInSecondary;
    harness::Commands* secondary =
        has_secondary ? &begin_buffer(VK_COMMAND_BUFFER_LEVEL_SECONDARY, &inherited) : nullptr;
    const auto execute_secondary = [&] {
      secondary->end();
      primary->execute(*secondary);
    };
    if (scene_.quirk == Quirk::kSuspended) {
      begin_pass(primary->handle(), index, VK_RENDERING_SUSPENDING_BIT);
      end_pass(primary->handle());
      primary->end();
      primary = &begin_buffer(VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    }
    VkCommandBuffer holder = (scene_.quirk == Quirk::kInSecondary ? secondary : primary)->handle();
    begin_pass(holder, index, scene_.quirk == Quirk::kSuspended ? VK_RENDERING_RESUMING_BIT : 0);
    paint((has_secondary ? secondary : primary)->handle(), index);
    if (scene_.quirk == Quirk::kDrawsInSecondary) execute_secondary();
    end_pass(holder);
    if (scene_.quirk == Quirk::kInSecondary) execute_secondary();
    primary->barrier();
  }
  show_to_shaders(primary->handle());
  reader_.record(primary->handle());
  primary->barrier();
  primary->end();
}

}  // namespace sightline::scenes
