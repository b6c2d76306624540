#include "base/text.h"
#include "images/program/stage.h"

namespace sightline::scenes {
namespace {

using harness::check;
using harness::Device;

constexpr VkImageLayout kColourLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;

VkImageView create_view(Device& device, const Target& target, VkImageViewType type,
                        VkImageSubresourceRange range) {
  return device.create(vkCreateImageView, vkDestroyImageView,
                       VkImageViewCreateInfo{VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                             nullptr,
                                             0,
                                             target.image,
                                             type,
                                             target.format,
                                             {},
                                             range});
}

Target create_target(Device& device, const Scene& scene, std::string_view role, VkFormat format,
                     uint32_t samples) {
  Target target{.format = format, .samples = static_cast<VkSampleCountFlagBits>(samples)};
  if (role == "depth") {
    target.aspects = VK_IMAGE_ASPECT_DEPTH_BIT | (has_stencil(format) ? VK_IMAGE_ASPECT_STENCIL_BIT : 0);
    target.usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    if (scene.quirk == Quirk::kTransientDepth) target.usage |= VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT;
  } else {
    target.aspects = VK_IMAGE_ASPECT_COLOR_BIT;
    target.usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT;
  }
  const bool is_3d = scene.quirk == Quirk::kSlices;
  if (is_3d) target.flags = VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT;
  const uint32_t layers = scene.first_layer + scene.layers;
  const VkExternalMemoryImageCreateInfo external{VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO, nullptr,
                                                 VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT};
  const VkImageCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
      .pNext = scene.quirk == Quirk::kExternalColour ? &external : nullptr,
      .flags = target.flags,
      .imageType = is_3d ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D,
      .format = format,
      .extent = {scene.size.width << scene.level, scene.size.height << scene.level, is_3d ? layers : 1},
      .mipLevels = scene.level + 1,
      .arrayLayers = is_3d ? 1 : layers,
      .samples = target.samples,
      .usage = target.usage};
  // Asked before the image exists, so the layer has to answer for the image that it will create.
  const VkDeviceImageMemoryRequirements query{VK_STRUCTURE_TYPE_DEVICE_IMAGE_MEMORY_REQUIREMENTS, nullptr,
                                              &info};
  VkMemoryRequirements2 needs{VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2};
  vkGetDeviceImageMemoryRequirements(device.handle(), &query, &needs);
  VkDeviceMemory memory = device.allocate(needs.memoryRequirements, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
  target.image = device.create(vkCreateImage, vkDestroyImage, info);
  VkMemoryRequirements real{};
  vkGetImageMemoryRequirements(device.handle(), target.image, &real);
  harness::require(real.size == needs.memoryRequirements.size,
                   "the image is not of the size that was promised");
  check(vkBindImageMemory(device.handle(), target.image, memory, 0));
  target.view = create_view(device, target, VK_IMAGE_VIEW_TYPE_2D_ARRAY,
                            {target.aspects, scene.level, 1, scene.first_layer, scene.layers});
  device.set_name(VK_OBJECT_TYPE_IMAGE_VIEW, target.view, concat(scene.name, "/", role).c_str());
  return target;
}

// What both versions of a render pass have in common.
template <class Description, class Reference, class Subpass, class Info>
struct PassParts {
  PassParts(const Scene& scene, const Targets& targets, int index) {
    const VkAttachmentLoadOp load = index == 0 ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD;
    for (const Target& target : targets.all()) {
      const bool is_colour = target.aspects == VK_IMAGE_ASPECT_COLOR_BIT;
      const size_t place = info.attachmentCount++;
      Description& described = descriptions[place];
      described.format = target.format;
      described.samples = target.samples;
      described.loadOp = described.stencilLoadOp = load;
      described.storeOp = described.stencilStoreOp =
          is_colour || index == 0 ? VK_ATTACHMENT_STORE_OP_STORE : VK_ATTACHMENT_STORE_OP_DONT_CARE;
      references[place].attachment = static_cast<uint32_t>(place);
      references[place].layout = is_colour ? kColourLayout : targets.depth_layout;
      described.finalLayout = is_colour ? VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL : targets.depth_layout;
      described.initialLayout = index == 0 ? references[place].layout : described.finalLayout;
    }
    subpass.colorAttachmentCount = 1;
    subpass.pColorAttachments = references.data();
    if (scene.depth != VK_FORMAT_UNDEFINED) subpass.pDepthStencilAttachment = &references[1];
    if (scene.resolves) subpass.pResolveAttachments = &references[2];
    info.pAttachments = descriptions.data();
    info.subpassCount = 1;
    info.pSubpasses = &subpass;
  }

  std::array<Description, 3> descriptions{};
  std::array<Reference, 3> references{};
  Subpass subpass{};
  Info info{};
};

constexpr VkPipelineStageFlags kAllStages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
constexpr VkPipelineStageFlags kDrawingStages = VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT;
constexpr VkAccessFlags kAnyAccess = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;

VkRenderPass create_pass_1(Device& device, const Scene& scene, const Targets& targets, int index) {
  PassParts<VkAttachmentDescription, VkAttachmentReference, VkSubpassDescription, VkRenderPassCreateInfo>
      parts(scene, targets, index);
  const VkRenderPassMultiviewCreateInfo views{VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO, nullptr, 1,
                                              &scene.view_mask};
  const VkSubpassDependency dependencies[] = {
      {VK_SUBPASS_EXTERNAL, 0, kAllStages, kDrawingStages, kAnyAccess, kAnyAccess},
      {0, VK_SUBPASS_EXTERNAL, kDrawingStages, kAllStages, kAnyAccess, kAnyAccess}};
  parts.info.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO;
  parts.info.pNext = scene.view_mask != 0 ? &views : nullptr;
  parts.info.dependencyCount = 2;
  parts.info.pDependencies = dependencies;
  return device.create(vkCreateRenderPass, vkDestroyRenderPass, parts.info);
}

VkRenderPass create_pass_2(Device& device, const Scene& scene, const Targets& targets, int index) {
  PassParts<VkAttachmentDescription2, VkAttachmentReference2, VkSubpassDescription2, VkRenderPassCreateInfo2>
      parts(scene, targets, index);
  for (auto& description : parts.descriptions) description.sType = VK_STRUCTURE_TYPE_ATTACHMENT_DESCRIPTION_2;
  for (auto& reference : parts.references) reference.sType = VK_STRUCTURE_TYPE_ATTACHMENT_REFERENCE_2;
  const VkAttachmentDescriptionStencilLayout around{VK_STRUCTURE_TYPE_ATTACHMENT_DESCRIPTION_STENCIL_LAYOUT,
                                                    nullptr, targets.stencil_layout, targets.stencil_layout};
  const VkAttachmentReferenceStencilLayout within{VK_STRUCTURE_TYPE_ATTACHMENT_REFERENCE_STENCIL_LAYOUT,
                                                  nullptr, targets.stencil_layout};
  if (targets.stencil_layout != targets.depth_layout) {
    parts.descriptions[1].pNext = &around;
    parts.references[1].pNext = &within;
  }
  constexpr VkStructureType kDependency = VK_STRUCTURE_TYPE_SUBPASS_DEPENDENCY_2;
  const VkSubpassDependency2 dependencies[] = {
      {kDependency, nullptr, VK_SUBPASS_EXTERNAL, 0, kAllStages, kDrawingStages, kAnyAccess, kAnyAccess},
      {kDependency, nullptr, 0, VK_SUBPASS_EXTERNAL, kDrawingStages, kAllStages, kAnyAccess, kAnyAccess}};
  parts.subpass.sType = VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_2;
  parts.subpass.viewMask = scene.view_mask;
  parts.info.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO_2;
  parts.info.dependencyCount = 2;
  parts.info.pDependencies = dependencies;
  return device.create(vkCreateRenderPass2, vkDestroyRenderPass, parts.info);
}

}  // namespace

Targets::Targets(Device& device, const Scene& scene, bool separate_layouts)
    : colour(create_target(device, scene, "colour", scene.colour, scene.samples)) {
  if (scene.depth != VK_FORMAT_UNDEFINED)
    depth = create_target(device, scene, "depth", scene.depth, scene.samples);
  if (scene.resolves) resolved = create_target(device, scene, "resolved", scene.colour, 1);
  if (separate_layouts && scene.quirk == Quirk::kSeparateLayouts) {
    depth_layout = VK_IMAGE_LAYOUT_DEPTH_ATTACHMENT_OPTIMAL;
    stencil_layout = VK_IMAGE_LAYOUT_STENCIL_ATTACHMENT_OPTIMAL;
  }
  const bool is_3d = scene.quirk == Quirk::kSlices;
  output = create_view(device, colour, is_3d ? VK_IMAGE_VIEW_TYPE_3D : VK_IMAGE_VIEW_TYPE_2D,
                       {colour.aspects, scene.level, 1, is_3d ? 0 : scene.first_layer, 1});
}

std::vector<Target> Targets::all() const {
  std::vector<Target> targets{colour, depth, resolved};
  std::erase_if(targets, [](const Target& target) { return target.image == VK_NULL_HANDLE; });
  return targets;
}

bool is_supported(const Device& device, const Scene& scene) {
  const auto has = [&](VkFormat format, VkFormatFeatureFlags feature) {
    VkFormatProperties properties{};
    vkGetPhysicalDeviceFormatProperties(device.physical(), format, &properties);
    return format == VK_FORMAT_UNDEFINED || (properties.optimalTilingFeatures & feature) != 0;
  };
  return has(scene.colour, VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT) &&
         has(scene.depth, VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT);
}

VkRenderPass create_pass(Device& device, const Scene& scene, const Targets& targets, int index) {
  return (scene.api == Api::kPass1 ? create_pass_1 : create_pass_2)(device, scene, targets, index);
}

VkFramebuffer create_framebuffer(Device& device, const Scene& scene, const Targets& targets,
                                 VkRenderPass pass) {
  const std::vector<Target> all = targets.all();
  std::vector<VkImageView> views;
  std::vector<VkFramebufferAttachmentImageInfo> images;
  for (const Target& target : all) {
    views.push_back(target.view);
    images.push_back({VK_STRUCTURE_TYPE_FRAMEBUFFER_ATTACHMENT_IMAGE_INFO, nullptr, target.flags,
                      target.usage, scene.size.width, scene.size.height, scene.layers, 1, &target.format});
  }
  const auto count = static_cast<uint32_t>(all.size());
  const VkFramebufferAttachmentsCreateInfo imageless{VK_STRUCTURE_TYPE_FRAMEBUFFER_ATTACHMENTS_CREATE_INFO,
                                                     nullptr, count, images.data()};
  VkFramebufferCreateInfo info{VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                               nullptr,
                               0,
                               pass,
                               count,
                               views.data(),
                               scene.size.width,
                               scene.size.height,
                               scene.view_mask != 0 ? 1 : scene.layers};
  if (scene.quirk == Quirk::kImageless) {
    info.pNext = &imageless;
    info.flags = VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT;
    info.pAttachments = nullptr;
  }
  return device.create(vkCreateFramebuffer, vkDestroyFramebuffer, info);
}

}  // namespace sightline::scenes
