#include "layer/images/image_registry.h"

#include <span>

#include "inspect/images/texel_format.h"
#include "layer/device.h"

namespace sightline::layer::images {
namespace {

// Whatever its usage.
std::string_view lasting_obstacle(const Device& device, const VkImageCreateInfo& info) {
  if (device.capabilities.is_group) return kDeviceGroup;
  if ((info.usage & VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT) != 0)
    return "It is a transient attachment, which need not exist outside its pass.";
  if ((info.flags & VK_IMAGE_CREATE_PROTECTED_BIT) != 0) return kProtectedImage;
  if ((info.flags & VK_IMAGE_CREATE_SUBSAMPLED_BIT_EXT) != 0)
    return "It is subsampled, and cannot be copied.";
  if ((info.flags & VK_IMAGE_CREATE_SAMPLE_LOCATIONS_COMPATIBLE_DEPTH_BIT_EXT) != 0)
    return "It may have sample locations of its own, and a copy could then change it.";
  return aspects_of(info.format) == 0 ? kUnknownFormat : std::string_view();
}

std::string_view obstacle_to_more_usage(const Device& device, const VkImageCreateInfo& info) {
  const auto* external = find_in_chain<VkExternalMemoryImageCreateInfo>(
      info.pNext, VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO);
  if ((external != nullptr && external->handleTypes != 0) ||
      info.tiling == VK_IMAGE_TILING_DRM_FORMAT_MODIFIER_EXT)
    return "It is shared with another API or process, so Sightline may not make it a source of copies.";
  if (info.tiling != VK_IMAGE_TILING_OPTIMAL || (info.flags & VK_IMAGE_CREATE_SPARSE_BINDING_BIT) != 0)
    return "The program lays out its memory itself, so Sightline may not make it a source of copies.";
  VkImageFormatProperties limits{};
  const VkResult result = device.instance->get_image_format_properties(
      device.physical, info.format, info.imageType, info.tiling, info.usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
      info.flags, &limits);
  const bool is_supported =
      result == VK_SUCCESS && (limits.sampleCounts & info.samples) != 0 &&
      info.extent.width <= limits.maxExtent.width && info.extent.height <= limits.maxExtent.height &&
      info.mipLevels <= limits.maxMipLevels && info.arrayLayers <= limits.maxArrayLayers;
  return is_supported ? "" : "The driver cannot copy from such an image.";
}

// The attachments of both versions of a render pass, as the subpasses name them one after another.
template <class Description>
class SlotList {
 public:
  explicit SlotList(std::span<const Description> descriptions) : descriptions_(descriptions) {}

  template <class Subpass>
  void add_subpass(const Subpass& subpass, uint32_t view_mask) {
    for (uint32_t i = 0; i < subpass.colorAttachmentCount; ++i)
      add(&subpass.pColorAttachments[i], view_mask, false);
    add(subpass.pDepthStencilAttachment, view_mask, false);
    for (uint32_t i = 0; subpass.pResolveAttachments != nullptr && i < subpass.colorAttachmentCount; ++i)
      add(&subpass.pResolveAttachments[i], view_mask, true);
  }

  template <class Reference>
  void add(const Reference* reference, uint32_t view_mask, bool is_resolve) {
    if (reference == nullptr || reference->attachment >= descriptions_.size()) return;
    const auto is_it = [&](const PassSlot& slot) { return slot.index == reference->attachment; };
    auto slot = std::find_if(slots.begin(), slots.end(), is_it);
    if (slot == slots.end()) {
      const Description& given = descriptions_[reference->attachment];
      slot = slots.insert(slot, {.index = reference->attachment,
                                 .may_alias = (given.flags & VK_ATTACHMENT_DESCRIPTION_MAY_ALIAS_BIT) != 0,
                                 .final_layout = given.finalLayout,
                                 .final_stencil_layout = given.finalLayout,
                                 .store = given.storeOp,
                                 .stencil_store = given.stencilStoreOp});
    }
    slot->is_resolve = is_resolve;
    slot->is_read_only = slot->is_read_only && is_read_only_layout(reference->layout);
    slot->view_mask |= view_mask;
  }

  std::vector<PassSlot> slots;

 private:
  std::span<const Description> descriptions_;
};

}  // namespace

VkImageAspectFlags aspects_of(VkFormat format) {
  VkImageAspectFlags aspects = 0;
  // The bits of Vulkan's aspects are in the order of ours.
  for (const Aspect aspect : {Aspect::kColour, Aspect::kDepth, Aspect::kStencil}) {
    if (find_texel_format(format, aspect) != nullptr) aspects |= 1U << static_cast<int>(aspect);
  }
  return aspects;
}

bool is_read_only_layout(VkImageLayout layout) {
  return layout == VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL ||
         layout == VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL || layout == VK_IMAGE_LAYOUT_DEPTH_READ_ONLY_OPTIMAL ||
         layout == VK_IMAGE_LAYOUT_STENCIL_READ_ONLY_OPTIMAL;
}

std::optional<ImageFacts> plan_image(const Device& device, const VkImageCreateInfo& info) noexcept {
  const auto* stencil = find_in_chain<VkImageStencilUsageCreateInfo>(
      info.pNext, VK_STRUCTURE_TYPE_IMAGE_STENCIL_USAGE_CREATE_INFO);
  const VkImageUsageFlags stencil_usage = stencil != nullptr ? stencil->stencilUsage : info.usage;
  constexpr VkImageUsageFlags kAttachment =
      VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
  if (((info.usage | stencil_usage) & kAttachment) == 0) return std::nullopt;
  ImageFacts facts{.format = info.format,
                   .size = {info.extent.width, info.extent.height},
                   .samples = info.samples,
                   .is_3d = info.imageType == VK_IMAGE_TYPE_3D,
                   .is_concurrent = info.sharingMode == VK_SHARING_MODE_CONCURRENT,
                   .asked_usage = info.usage,
                   .usage = info.usage,
                   .obstacle = lasting_obstacle(device, info)};
  // Multisampled depth is read by a pass that resolves it.
  const bool is_resolved = info.samples != 1 && aspects_of(info.format) != VK_IMAGE_ASPECT_COLOR_BIT;
  if (!facts.obstacle.empty() || is_resolved ||
      (info.usage & stencil_usage & VK_IMAGE_USAGE_TRANSFER_SRC_BIT) != 0)
    return facts;
  facts.obstacle = stencil != nullptr ? "Its stencil has a usage of its own, which Sightline does not change."
                                      : obstacle_to_more_usage(device, info);
  if (facts.obstacle.empty()) facts.usage |= VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
  return facts;
}

std::vector<PassSlot> slots_of(const VkRenderPassCreateInfo& info) {
  const auto* views = find_in_chain<VkRenderPassMultiviewCreateInfo>(
      info.pNext, VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO);
  SlotList list(std::span(info.pAttachments, info.attachmentCount));
  for (uint32_t i = 0; i < info.subpassCount; ++i)
    list.add_subpass(info.pSubpasses[i],
                     views != nullptr && i < views->subpassCount ? views->pViewMasks[i] : 0);
  return std::move(list.slots);
}

std::vector<PassSlot> slots_of(const VkRenderPassCreateInfo2& info) {
  SlotList list(std::span(info.pAttachments, info.attachmentCount));
  for (const VkSubpassDescription2& subpass : std::span(info.pSubpasses, info.subpassCount)) {
    list.add_subpass(subpass, subpass.viewMask);
    const auto* resolve = find_in_chain<VkSubpassDescriptionDepthStencilResolve>(
        subpass.pNext, VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_DEPTH_STENCIL_RESOLVE);
    if (resolve != nullptr) list.add(resolve->pDepthStencilResolveAttachment, subpass.viewMask, true);
  }
  for (PassSlot& slot : list.slots) {
    const auto* stencil = find_in_chain<VkAttachmentDescriptionStencilLayout>(
        info.pAttachments[slot.index].pNext, VK_STRUCTURE_TYPE_ATTACHMENT_DESCRIPTION_STENCIL_LAYOUT);
    if (stencil != nullptr) slot.final_stencil_layout = stencil->stencilFinalLayout;
  }
  return std::move(list.slots);
}

}  // namespace sightline::layer::images
