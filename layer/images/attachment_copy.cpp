#include "layer/images/attachment_copy.h"

namespace sightline::layer::images {
namespace {

image_meta::Image describe_plane(const Attachment& attachment, const Plane& plane, uint32_t layer) {
  // The first three roles are named after the aspects.
  const auto role =
      attachment.is_resolve ? image_meta::ROLE_RESOLVE : static_cast<image_meta::Role>(plane.aspect);
  return {.role = role,
          .aspect = static_cast<image_meta::Aspect>(plane.aspect),
          .attachment = attachment.index,
          .name = attachment.name,
          .format = static_cast<uint32_t>(attachment.view.format),
          .width = attachment.size().width,
          .height = attachment.size().height,
          .samples = attachment.view.image.samples,
          .layer = layer,
          .level = attachment.view.level};
}

std::string note_for(const Attachment& attachment, const Plane& plane, const TexelFormat& format) {
  std::string note;
  if (attachment.view.image.samples != 1) {
    note = plane.aspect == Aspect::kColour && !format.is_integer() ? "Each pixel is the mean of its samples."
                                                                   : "Each pixel is one of its samples.";
  }
  if (!plane.is_stored) {
    if (!note.empty()) note += ' ';
    note += "The pass does not store it, so whatever the pass wrote there is undefined.";
  }
  return note;
}

std::string_view obstacle_to_resolving(const Device& device, const Attachment& attachment,
                                       const ImageFeatures& features, Resolver::Pass pass) {
  if (attachment.planes[0].aspect != Aspect::kColour) {
    // It reads layer 0 whatever the view says.
    if (device.capabilities.driver.starts_with("llvmpipe") && attachment.layers != std::vector{0U})
      return "Lavapipe cannot resolve multisampled depth beyond the first layer.";
    return features.resolves_depth || pass == Resolver::Pass::kDynamic
               ? ""
               : "The driver cannot resolve multisampled depth.";
  }
  // The samples are averaged in the image's format.
  const TexelFormat& drawn = *find_texel_format(attachment.view.format, Aspect::kColour);
  const TexelFormat& held = *find_texel_format(attachment.view.image.format, Aspect::kColour);
  const auto kind_of = [](const TexelFormat& format) {
    return format.kind == NumberKind::kSrgb ? NumberKind::kUnorm : format.kind;
  };
  return kind_of(drawn) == kind_of(held) && drawn.fields[0].bits == held.fields[0].bits
             ? ""
             : "It is multisampled and drawn in another format than its own, so its samples cannot be "
               "averaged.";
}

}  // namespace

void add_missing_pictures(const Attachment& attachment, std::string_view reason,
                          std::vector<Picture>& pictures) {
  for (const Plane& plane : attachment.planes) {
    pictures.push_back(
        {describe_plane(attachment, plane, attachment.layers.empty() ? 0 : attachment.layers[0])});
    pictures.back().lose(reason);
  }
}

Result<AttachmentCopy> AttachmentCopy::plan(const Device& device, const ImageFeatures& features,
                                            const Attachment& attachment, Resolver::Pass pass,
                                            StagingMemory& memory, std::vector<Picture>& pictures) {
  const bool is_multisampled = attachment.view.image.samples != 1;
  const std::string_view obstacle = attachment.obstacle.empty() && is_multisampled
                                        ? obstacle_to_resolving(device, attachment, features, pass)
                                        : attachment.obstacle;
  if (!obstacle.empty()) return Error{std::string(obstacle)};

  AttachmentCopy copy;
  copy.attachment_ = attachment;
  std::vector<Picture> planned;
  size_t bytes = 0;
  for (size_t place = 0; place < attachment.layers.size(); ++place) {
    for (const Plane& plane : attachment.planes) {
      const TexelFormat* format = find_texel_format(attachment.view.format, plane.aspect);
      if (format == nullptr) return Error{std::string(kUnknownFormat)};
      Picture& picture =
          planned.emplace_back(Picture{describe_plane(attachment, plane, attachment.layers[place])});
      picture.description.note = note_for(attachment, plane, *format);
      picture.texels.size = size_t{attachment.size().width} * attachment.size().height * format->bytes;
      copy.regions_.push_back({plane.bit(), place, bytes});
      // The next copy has to begin at a multiple of four and of the texel's size.
      const size_t step = plane.aspect == Aspect::kColour ? size_t{4} * format->bytes : 4;
      bytes += (picture.texels.size + step - 1) / step * step;
    }
  }
  if (planned.empty()) return Error{"The pass draws into none of its layers."};
  Result<Staging> staging = memory.take(bytes, StagingMemory::Use::kAttachment);
  if (!staging) return staging.error();
  if (is_multisampled) {
    Result<Charge> charge = memory.charge(bytes / attachment.layers.size());
    if (!charge) return charge.error();
    copy.resolver_ = std::make_unique<Resolver>(device, attachment, pass, std::move(*charge));
    if (copy.resolver_->failed()) return Error{std::string(kNoDeviceMemory)};
  }
  copy.plan_layout_changes(features.separate_depth_layouts);
  for (size_t i = 0; i < planned.size(); ++i) {
    const size_t size = planned[i].texels.size;
    planned[i].texels = {
        staging->memory, staging->claim, {}, 0, staging->data + copy.regions_[i].offset, size};
  }
  copy.staging_ = std::move(*staging);
  copy.staging_.claim.reset();
  pictures.insert(pictures.end(), planned.begin(), planned.end());
  return copy;
}

void AttachmentCopy::plan_layout_changes(bool separate_depth_layouts) {
  const ViewFacts& view = attachment_.view;
  const VkImageLayout wanted = resolver_ ? resolver_->source_layout() : VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
  const auto change = [&](VkImageSubresourceRange range, VkImageLayout layout) {
    if (layout == wanted) return;
    before_.push_back(layout_change(view.image.handle, range, layout, wanted));
    after_.push_back(layout_change(view.image.handle, range, wanted, layout));
  };
  const auto change_layers = [&](VkImageAspectFlags aspects, VkImageLayout layout) {
    // The slices of a 3D image share one layout.
    if (view.image.is_3d) return change({aspects, view.level, 1, 0, VK_REMAINING_ARRAY_LAYERS}, layout);
    for (const uint32_t layer : attachment_.layers) change({aspects, view.level, 1, layer, 1}, layout);
  };
  const Plane& first = attachment_.planes.front();
  const Plane& last = attachment_.planes.back();
  if (!separate_depth_layouts) return change_layers(aspects_of(view.image.format), first.layout);
  if (first.layout == last.layout) return change_layers(first.bit() | last.bit(), first.layout);
  for (const Plane& plane : attachment_.planes) change_layers(plane.bit(), plane.layout);
}

void AttachmentCopy::record(const CopySteps& steps) const noexcept {
  const ViewFacts& view = attachment_.view;
  steps.barrier(before_);
  for (const Region& region : regions_) {
    const VkDeviceSize offset = staging_.offset + region.offset;
    const uint32_t layer = attachment_.layers[region.place];
    if (resolver_) {
      if (region.aspect == attachment_.planes[0].bit()) resolver_->resolve(steps, attachment_, region.place);
      steps.copy(resolver_->image(), {region.aspect, 0, 0, 1}, attachment_.size(), staging_.buffer, offset);
    } else {
      steps.copy(view.image.handle, {region.aspect, view.level, view.image.is_3d ? 0 : layer, 1},
                 attachment_.size(), staging_.buffer, offset,
                 view.image.is_3d ? static_cast<int32_t>(layer) : 0);
    }
  }
  steps.barrier(after_);
}

}  // namespace sightline::layer::images
