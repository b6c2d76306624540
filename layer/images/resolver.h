// Resolves a multisampled attachment, a layer at a time, into an image of our own that can be copied.
//
// Depth and stencil take a pass without draws. A shader would do too, but binding it would undo the program's
// own bindings.
#pragma once

#include "layer/images/attachments.h"
#include "layer/images/copy_steps.h"
#include "layer/images/staging.h"

namespace sightline::layer::images {

class Resolver {
 public:
  // A secondary buffer can begin only dynamic rendering, and only a program that uses it has enabled it.
  enum class Pass : bool { kObject, kDynamic };

  Resolver(const Device& device, const Attachment& source, Pass pass, Charge charge);

  bool failed() const { return objects_.failed(); }
  VkImage image() const { return image_; }
  // The layout in which the attachment has to be.
  VkImageLayout source_layout() const;
  // Leaves image() ready to be copied from. `place` is among the attachment's layers.
  void resolve(const CopySteps& steps, const Attachment& source, size_t place) const;

 private:
  VkImageView create_view(VkImage image, VkFormat format, uint32_t level, uint32_t layer);
  void create_pass_objects(const Attachment& source);
  void record_dynamic_pass(const CopySteps& steps, const Attachment& source, size_t place) const;

  const Device& device_;
  VkImageAspectFlags aspects_;
  Charge charge_;
  hud::OwnedObjects objects_;
  VkImage image_{};
  VkImageView view_{};
  VkRenderPass pass_{};
  // For each of the attachment's layers.
  std::vector<VkImageView> source_views_;
  std::vector<VkFramebuffer> framebuffers_;
};

}  // namespace sightline::layer::images
