// Lavapipe keeps every attachment and lays out every image alike, which would hide a
// layer that forgot to store one, or to tell of its larger size.
#include <set>
#include <span>

#include "shim/shim.h"

namespace sightline::shim {
namespace {

constexpr VkDeviceSize kRoomForCopies = 4096;

std::set<VkImage> sources_of_copies;

bool is_source_of_copies(const VkImageCreateInfo& info) {
  return (info.usage & VK_IMAGE_USAGE_TRANSFER_SRC_BIT) != 0;
}

template <class Attachment>
void report_discarded(const Attachment* attachments, uint32_t count) {
  for (const Attachment& attachment : std::span(attachments, attachments != nullptr ? count : 0)) {
    if (attachment.storeOp == VK_ATTACHMENT_STORE_OP_DONT_CARE) report("discarded_attachments", 1);
  }
}

VkResult create_tiled_pass(VkDevice device, const VkRenderPassCreateInfo* info,
                           const VkAllocationCallbacks* allocator, VkRenderPass* pass) {
  report_discarded(info->pAttachments, info->attachmentCount);
  return NEXT(vkCreateRenderPass)(device, info, allocator, pass);
}

VkResult create_tiled_pass_2(VkDevice device, const VkRenderPassCreateInfo2* info,
                             const VkAllocationCallbacks* allocator, VkRenderPass* pass) {
  report_discarded(info->pAttachments, info->attachmentCount);
  return NEXT(vkCreateRenderPass2)(device, info, allocator, pass);
}

void begin_tiled_rendering(VkCommandBuffer commands, const VkRenderingInfo* info) {
  report_discarded(info->pDepthAttachment, 1);
  report_discarded(info->pStencilAttachment, 1);
  NEXT(vkCmdBeginRendering)(commands, info);
}

VkResult create_tiled_image(VkDevice device, const VkImageCreateInfo* info,
                            const VkAllocationCallbacks* allocator, VkImage* image) {
  const VkResult result = NEXT(vkCreateImage)(device, info, allocator, image);
  if (result == VK_SUCCESS && is_source_of_copies(*info)) {
    sources_of_copies.insert(*image);
    report("sources_of_copies", 1);
  }
  return result;
}

void get_needs_of_image(VkDevice device, VkImage image, VkMemoryRequirements* needs) {
  NEXT(vkGetImageMemoryRequirements)(device, image, needs);
  if (sources_of_copies.contains(image)) needs->size += kRoomForCopies;
}

void get_needs_of_plan(VkDevice device, const VkDeviceImageMemoryRequirements* plan,
                       VkMemoryRequirements2* needs) {
  NEXT(vkGetDeviceImageMemoryRequirements)(device, plan, needs);
  if (is_source_of_copies(*plan->pCreateInfo)) needs->memoryRequirements.size += kRoomForCopies;
}

}  // namespace

std::vector<Hook> tiler_hooks() {
  if (number_setting("SHIM_TILER") == 0) return {};
  return {HOOK(vkCreateRenderPass, create_tiled_pass),
          HOOK(vkCreateRenderPass2, create_tiled_pass_2),
          HOOK(vkCmdBeginRendering, begin_tiled_rendering),
          HOOK(vkCreateImage, create_tiled_image),
          HOOK(vkGetImageMemoryRequirements, get_needs_of_image),
          HOOK(vkGetDeviceImageMemoryRequirements, get_needs_of_plan)};
}

}  // namespace sightline::shim
