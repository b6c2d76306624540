#include "layer/images/attachments.h"

#include <span>

#include "layer/device.h"

namespace sightline::layer::images {
namespace {

struct LayerUse {
  uint32_t view_mask;
  // Without multiview.
  uint32_t count;
};

Attachment attachment_for(const Device& device, const ImageRegistry& registry, VkImageView handle,
                          uint32_t index, LayerUse use) {
  const std::optional<ViewFacts> view = registry.views.find(handle);
  Attachment attachment{.index = index, .view = view.value_or(ViewFacts{})};
  attachment.obstacle = view ? view->image.obstacle : "Sightline did not see its image being created.";
  if (attachment.obstacle.empty() && aspects_of(view->format) == 0) attachment.obstacle = kUnknownFormat;
  attachment.name = device.objects.name(VK_OBJECT_TYPE_IMAGE_VIEW, id_of(handle));
  if (attachment.name.empty())
    attachment.name = device.objects.name(VK_OBJECT_TYPE_IMAGE, id_of(attachment.view.image.handle));
  for (uint32_t layer = 0; layer < (use.view_mask != 0 ? 32 : use.count); ++layer) {
    if (use.view_mask == 0 || (use.view_mask >> layer & 1) != 0)
      attachment.layers.push_back(attachment.view.first_layer + layer);
  }
  return attachment;
}

// A change of layout is a write, which the program has not ordered with its other queues' reads.
void refuse_if_read_elsewhere(Attachment& attachment, bool is_read_only) {
  if (is_read_only && attachment.view.image.is_concurrent && attachment.obstacle.empty())
    attachment.obstacle =
        "The pass only reads it, and another queue may be reading it too; see the pass that drew it.";
}

bool stores(VkAttachmentStoreOp store) {
  return store != VK_ATTACHMENT_STORE_OP_NONE;
}

}  // namespace

VkExtent2D Attachment::size() const {
  return {std::max(view.image.size.width >> view.level, 1U),
          std::max(view.image.size.height >> view.level, 1U)};
}

std::vector<Attachment> attachments_of(const Device& device, const ImageRegistry& registry,
                                       const VkRenderPassBeginInfo& info) {
  const auto slots = registry.passes.find(info.renderPass);
  const auto framebuffer = registry.framebuffers.find(info.framebuffer);
  if (!slots || !framebuffer) return {};
  std::span<const VkImageView> views = framebuffer->views;
  const auto* given = find_in_chain<VkRenderPassAttachmentBeginInfo>(
      info.pNext, VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO);
  if (views.empty() && given != nullptr) views = {given->pAttachments, given->attachmentCount};

  std::vector<Attachment> attachments;
  for (const PassSlot& slot : *slots) {
    if (slot.index >= views.size()) continue;
    Attachment& attachment = attachments.emplace_back(attachment_for(
        device, registry, views[slot.index], slot.index, {slot.view_mask, framebuffer->layers}));
    attachment.is_resolve = slot.is_resolve;
    const VkImageAspectFlags aspects = aspects_of(attachment.view.format);
    if ((aspects & VK_IMAGE_ASPECT_DEPTH_BIT) != 0)
      attachment.planes.push_back({Aspect::kDepth, slot.final_layout, stores(slot.store)});
    if ((aspects & VK_IMAGE_ASPECT_STENCIL_BIT) != 0)
      attachment.planes.push_back({Aspect::kStencil, slot.final_stencil_layout, stores(slot.stencil_store)});
    if (attachment.planes.empty())
      attachment.planes.push_back({Aspect::kColour, slot.final_layout, stores(slot.store)});
    if (slot.may_alias && attachment.obstacle.empty())
      attachment.obstacle =
          "It may share its memory with another attachment of the pass, which a copy could change.";
    refuse_if_read_elsewhere(attachment, slot.is_read_only);
  }
  return attachments;
}

std::vector<Attachment> attachments_of(const Device& device, const ImageRegistry& registry,
                                       const VkRenderingInfo& info) {
  std::vector<Attachment> attachments;
  for (const bool is_resolve : {false, true}) {
    VkImageView depth_view{};
    const auto add = [&](const VkRenderingAttachmentInfo* given, uint32_t index, Aspect aspect) {
      if (given == nullptr || given->imageView == VK_NULL_HANDLE) return;
      if (is_resolve && given->resolveMode == VK_RESOLVE_MODE_NONE) return;
      VkImageView view = is_resolve ? given->resolveImageView : given->imageView;
      if (view == VK_NULL_HANDLE) return;
      if (view != depth_view)
        attachments.push_back(
            attachment_for(device, registry, view, index, {info.viewMask, info.layerCount}));
      if (aspect == Aspect::kDepth) depth_view = view;
      const VkImageLayout layout = is_resolve ? given->resolveImageLayout : given->imageLayout;
      attachments.back().is_resolve = is_resolve;
      attachments.back().planes.push_back({aspect, layout, is_resolve || stores(given->storeOp)});
      refuse_if_read_elsewhere(attachments.back(), is_read_only_layout(layout));
    };
    for (uint32_t i = 0; i < info.colorAttachmentCount; ++i)
      add(&info.pColorAttachments[i], i, Aspect::kColour);
    add(info.pDepthAttachment, info.colorAttachmentCount, Aspect::kDepth);
    add(info.pStencilAttachment, info.colorAttachmentCount, Aspect::kStencil);
  }
  return attachments;
}

StoringRendering::StoringRendering(const VkRenderingInfo& original) : info_(original) {
  attachments_.reserve(original.colorAttachmentCount + 2);
  attachments_.assign(original.pColorAttachments, original.pColorAttachments + original.colorAttachmentCount);
  info_.pColorAttachments = attachments_.data();
  for (const VkRenderingAttachmentInfo** single : {&info_.pDepthAttachment, &info_.pStencilAttachment}) {
    if (*single != nullptr) *single = &attachments_.emplace_back(**single);
  }
  for (VkRenderingAttachmentInfo& attachment : attachments_) keep_contents(attachment.storeOp);
}

}  // namespace sightline::layer::images
