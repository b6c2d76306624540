#include "harness/canvas.h"

#include <algorithm>

#include "base/text.h"
#include "harness/canvas_pipeline.h"

namespace sightline::harness {
namespace {

constexpr VkImageSubresourceRange kAllLayers{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, Canvas::kLayers};
constexpr VkSubpassEndInfo kSubpassEnd{VK_STRUCTURE_TYPE_SUBPASS_END_INFO};

}  // namespace

Canvas::Canvas(Device& device, const Queue& queue, CanvasSetup setup)
    : device_(device),
      setup_(std::move(setup)),
      own_commands_(device, queue),
      render_pass_(create_render_pass(device, setup_)) {
  create_image();
  if (render_pass_ != VK_NULL_HANDLE) create_framebuffer();
  const VkPushConstantRange constants{VK_SHADER_STAGE_ALL, 0, sizeof(uint32_t)};
  layout_ = device.create(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                          VkPipelineLayoutCreateInfo{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                                     .pushConstantRangeCount = 1,
                                                     .pPushConstantRanges = &constants});
  for (uint32_t subpass = 0; subpass < setup_.view_masks.size(); ++subpass) {
    pipelines_.push_back(create_point_pipeline(device, setup_, layout_, render_pass_, subpass));
  }
  if (setup_.api == PassApi::kDynamicKhr) {
    begin_rendering_ = HARNESS_FUNCTION(device, vkCmdBeginRenderingKHR);
    end_rendering_ = HARNESS_FUNCTION(device, vkCmdEndRenderingKHR);
  }
  clear();
}

void Canvas::create_image() {
  image_ = device_.create(
      vkCreateImage, vkDestroyImage,
      VkImageCreateInfo{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                        .imageType = VK_IMAGE_TYPE_2D,
                        .format = kCanvasFormat,
                        .extent = {kSide, kSide, 1},
                        .mipLevels = 1,
                        .arrayLayers = kLayers,
                        .samples = VK_SAMPLE_COUNT_1_BIT,
                        .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                 VK_IMAGE_USAGE_TRANSFER_DST_BIT});
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(device_.handle(), image_, &needs);
  check(vkBindImageMemory(device_.handle(), image_,
                          device_.allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT), 0));
  view_ = device_.create(vkCreateImageView, vkDestroyImageView,
                         VkImageViewCreateInfo{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                               .image = image_,
                                               .viewType = VK_IMAGE_VIEW_TYPE_2D_ARRAY,
                                               .format = kCanvasFormat,
                                               .subresourceRange = kAllLayers});
}

void Canvas::create_framebuffer() {
  framebuffer_ = device_.create(vkCreateFramebuffer, vkDestroyFramebuffer,
                                VkFramebufferCreateInfo{VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, nullptr, 0,
                                                        render_pass_, 1, &view_, kSide, kSide, 1});
}

void Canvas::clear() {
  own_commands_.begin();
  const VkImageMemoryBarrier to_general{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                        .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                        .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                        .image = image_,
                                        .subresourceRange = kAllLayers};
  vkCmdPipelineBarrier(own_commands_.handle(), VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                       VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, nullptr, 0, nullptr, 1, &to_general);
  const VkClearColorValue zero{};
  vkCmdClearColorImage(own_commands_.handle(), image_, VK_IMAGE_LAYOUT_GENERAL, &zero, 1, &kAllLayers);
  own_commands_.count("vkCmdClearColorImage");
  own_commands_.run();
}

void Canvas::begin(Commands& commands, VkRenderingFlags flags) const {
  if ((flags & VK_RENDERING_RESUMING_BIT) == 0) {
    commands.barrier();
    commands.count(key::kRenderPasses);
  }
  if (render_pass_ == VK_NULL_HANDLE) {
    const VkRenderingAttachmentInfo color{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                          .imageView = view_,
                                          .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                          .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
                                          .storeOp = VK_ATTACHMENT_STORE_OP_STORE};
    const VkRenderingInfo info{
        VK_STRUCTURE_TYPE_RENDERING_INFO, nullptr, flags, kCanvasArea, 1, setup_.view_masks[0], 1, &color};
    return begin_rendering_(commands.handle(), &info);
  }
  const VkRenderPassBeginInfo info{VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, nullptr, render_pass_,
                                   framebuffer_, kCanvasArea};
  const VkSubpassBeginInfo subpass{VK_STRUCTURE_TYPE_SUBPASS_BEGIN_INFO, nullptr,
                                   (flags & VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT) != 0
                                       ? VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS
                                       : VK_SUBPASS_CONTENTS_INLINE};
  if (setup_.api == PassApi::kRenderPass2) return vkCmdBeginRenderPass2(commands.handle(), &info, &subpass);
  vkCmdBeginRenderPass(commands.handle(), &info, subpass.contents);
}

void Canvas::next_subpass(Commands& commands, VkSubpassContents contents) const {
  if (setup_.api == PassApi::kRenderPass) return vkCmdNextSubpass(commands.handle(), contents);
  const VkSubpassBeginInfo subpass{VK_STRUCTURE_TYPE_SUBPASS_BEGIN_INFO, nullptr, contents};
  vkCmdNextSubpass2(commands.handle(), &subpass, &kSubpassEnd);
}

void Canvas::end(Commands& commands) const {
  if (setup_.api == PassApi::kRenderPass) return vkCmdEndRenderPass(commands.handle());
  if (setup_.api == PassApi::kRenderPass2) return vkCmdEndRenderPass2(commands.handle(), &kSubpassEnd);
  end_rendering_(commands.handle());
}

void Canvas::begin_secondary(Commands& commands, VkCommandBufferUsageFlags usage, uint32_t subpass) const {
  const VkCommandBufferInheritanceRenderingInfo rendering{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_RENDERING_INFO,
      .viewMask = setup_.view_masks[0],
      .colorAttachmentCount = 1,
      .pColorAttachmentFormats = &kCanvasFormat,
      .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  const VkCommandBufferInheritanceInfo inherited{VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO,
                                                 render_pass_ == VK_NULL_HANDLE ? &rendering : nullptr,
                                                 render_pass_, subpass};
  commands.begin(usage | VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT, &inherited);
}

void Canvas::bind(Commands& commands, uint32_t subpass) const {
  vkCmdBindPipeline(commands.handle(), VK_PIPELINE_BIND_POINT_GRAPHICS, pipelines_[subpass]);
}

void Canvas::draw(Commands& commands, uint32_t count, uint32_t subpass) {
  bind(commands, subpass);
  for (uint32_t i = 0; i < count; ++i) {
    const uint32_t id = expect_draw(commands, "vkCmdDraw", subpass);
    commands.work().counts[key::kDrawFingerprint] += draw_fingerprint(id);
    vkCmdDraw(commands.handle(), 1, 1, id, 0);
  }
}

void Canvas::draw_pass(Commands& commands, uint32_t count) {
  begin(commands);
  draw(commands, count);
  end(commands);
}

uint32_t Canvas::expect_draw(Commands& commands, std::string_view function, uint32_t subpass) {
  const uint32_t id = next_id_++;
  commands.count(function);
  const uint32_t views = std::max(setup_.view_masks[subpass], 1U);
  for (uint32_t layer = 0; layer < kLayers; ++layer) {
    if ((views >> layer & 1) != 0) {
      commands.work().increments.push_back(&expected_[layer * kPixels + id % kPixels]);
    }
  }
  return id;
}

void Canvas::verify() {
  const size_t size = expected_.size() * sizeof(float);
  const Buffer copy = device_.create_buffer(size, VK_BUFFER_USAGE_TRANSFER_DST_BIT);
  const VkBufferImageCopy region{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, kLayers},
                                 .imageExtent = {kSide, kSide, 1}};
  own_commands_.begin();
  own_commands_.barrier();
  vkCmdCopyImageToBuffer(own_commands_.handle(), image_, VK_IMAGE_LAYOUT_GENERAL, copy.handle, 1, &region);
  own_commands_.count("vkCmdCopyImageToBuffer");
  own_commands_.barrier();
  own_commands_.run();

  const auto* pixels = static_cast<const float*>(copy.data);
  for (size_t i = 0; i < expected_.size(); ++i) {
    if (pixels[i] == static_cast<float>(expected_[i])) continue;
    fail(concat("pixel ", i, " is ", shortest_decimal(pixels[i]), " and should be ", expected_[i]));
  }
  note_result(copy.data, size);
}

}  // namespace sightline::harness
