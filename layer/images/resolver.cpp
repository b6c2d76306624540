#include "layer/images/resolver.h"

namespace sightline::layer::images {
namespace {

constexpr VkImageLayout kDepthLayout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
// The only mode that every driver has.
constexpr VkResolveModeFlagBits kFirstSample = VK_RESOLVE_MODE_SAMPLE_ZERO_BIT;

template <class Command>
Command core_or(Command core, Command extension) {
  return core != nullptr ? core : extension;
}

}  // namespace

Resolver::Resolver(const Device& device, const Attachment& source, Pass pass, Charge charge)
    : device_(device),
      aspects_(aspects_of(source.view.image.format)),
      charge_(std::move(charge)),
      objects_(device) {
  const VkFormat format = source.view.image.format;
  const bool is_colour = aspects_ == VK_IMAGE_ASPECT_COLOR_BIT;
  const VkImageUsageFlags usage =
      is_colour ? VK_IMAGE_USAGE_TRANSFER_DST_BIT : VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
  image_ =
      create_own_image(device, objects_, format, source.size(), 1, usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
  if (is_colour) return;
  view_ = create_view(image_, format, 0, 0);
  for (const uint32_t layer : source.layers)
    source_views_.push_back(create_view(source.view.image.handle, format, source.view.level, layer));
  if (pass == Pass::kObject) create_pass_objects(source);
}

VkImageView Resolver::create_view(VkImage image, VkFormat format, uint32_t level, uint32_t layer) {
  const VkImageViewCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                   .image = image,
                                   .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                   .format = format,
                                   .subresourceRange = {aspects_, level, 1, layer, 1}};
  return objects_.create(device_.next.vkCreateImageView, device_.next.vkDestroyImageView, info);
}

void Resolver::create_pass_objects(const Attachment& source) {
  const DeviceTable& next = device_.next;
  const auto describe = [&](uint32_t samples, VkAttachmentLoadOp load) {
    return VkAttachmentDescription2{VK_STRUCTURE_TYPE_ATTACHMENT_DESCRIPTION_2,
                                    nullptr,
                                    0,
                                    source.view.image.format,
                                    static_cast<VkSampleCountFlagBits>(samples),
                                    load,
                                    VK_ATTACHMENT_STORE_OP_STORE,
                                    load,
                                    VK_ATTACHMENT_STORE_OP_STORE,
                                    kDepthLayout,
                                    kDepthLayout};
  };
  const VkAttachmentDescription2 attachments[] = {
      describe(source.view.image.samples, VK_ATTACHMENT_LOAD_OP_LOAD),
      describe(1, VK_ATTACHMENT_LOAD_OP_DONT_CARE)};
  const VkAttachmentReference2 from{VK_STRUCTURE_TYPE_ATTACHMENT_REFERENCE_2, nullptr, 0, kDepthLayout,
                                    aspects_};
  const VkAttachmentReference2 to{VK_STRUCTURE_TYPE_ATTACHMENT_REFERENCE_2, nullptr, 1, kDepthLayout,
                                  aspects_};
  const VkSubpassDescriptionDepthStencilResolve resolve{
      VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_DEPTH_STENCIL_RESOLVE, nullptr, kFirstSample, kFirstSample, &to};
  const VkSubpassDescription2 subpass{
      .sType = VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_2, .pNext = &resolve, .pDepthStencilAttachment = &from};
  pass_ = objects_.create(core_or(next.vkCreateRenderPass2, next.vkCreateRenderPass2KHR),
                          next.vkDestroyRenderPass,
                          VkRenderPassCreateInfo2{VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO_2, nullptr, 0, 2,
                                                  attachments, 1, &subpass});
  for (VkImageView source_view : source_views_) {
    const VkImageView views[] = {source_view, view_};
    framebuffers_.push_back(
        objects_.create(next.vkCreateFramebuffer, next.vkDestroyFramebuffer,
                        VkFramebufferCreateInfo{VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, nullptr, 0, pass_,
                                                2, views, source.size().width, source.size().height, 1}));
  }
}

VkImageLayout Resolver::source_layout() const {
  return aspects_ == VK_IMAGE_ASPECT_COLOR_BIT ? VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL : kDepthLayout;
}

void Resolver::record_dynamic_pass(const CopySteps& steps, const Attachment& source, size_t place) const {
  const VkRenderingAttachmentInfo attachment{VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                             nullptr,
                                             source_views_[place],
                                             kDepthLayout,
                                             kFirstSample,
                                             view_,
                                             kDepthLayout,
                                             VK_ATTACHMENT_LOAD_OP_LOAD,
                                             VK_ATTACHMENT_STORE_OP_STORE};
  VkRenderingInfo info{
      .sType = VK_STRUCTURE_TYPE_RENDERING_INFO, .renderArea = {{}, source.size()}, .layerCount = 1};
  for (const Plane& plane : source.planes)
    (plane.aspect == Aspect::kDepth ? info.pDepthAttachment : info.pStencilAttachment) = &attachment;
  core_or(steps.next.vkCmdBeginRendering, steps.next.vkCmdBeginRenderingKHR)(steps.commands, &info);
  core_or(steps.next.vkCmdEndRendering, steps.next.vkCmdEndRenderingKHR)(steps.commands);
}

void Resolver::resolve(const CopySteps& steps, const Attachment& source, size_t place) const {
  const VkExtent2D size = source.size();
  const bool is_colour = aspects_ == VK_IMAGE_ASPECT_COLOR_BIT;
  const VkImageLayout layout = is_colour ? VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL : kDepthLayout;
  const VkImageSubresourceRange whole{aspects_, 0, 1, 0, 1};
  steps.barrier(layout_change(image_, whole, VK_IMAGE_LAYOUT_UNDEFINED, layout));
  if (is_colour) {
    const VkImageResolve region{{aspects_, source.view.level, source.layers[place], 1},
                                {},
                                {aspects_, 0, 0, 1},
                                {},
                                {size.width, size.height, 1}};
    steps.next.vkCmdResolveImage(steps.commands, source.view.image.handle, source_layout(), image_, layout, 1,
                                 &region);
  } else if (pass_ != VK_NULL_HANDLE) {
    const VkRenderPassBeginInfo begin{
        VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, nullptr, pass_, framebuffers_[place], {{}, size}};
    steps.next.vkCmdBeginRenderPass(steps.commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    steps.next.vkCmdEndRenderPass(steps.commands);
  } else {
    record_dynamic_pass(steps, source, place);
  }
  steps.barrier(layout_change(image_, whole, layout, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL));
}

}  // namespace sightline::layer::images
