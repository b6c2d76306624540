// The copy of one attachment after its pass. Making it takes the memory, and recording it cannot fail.
#pragma once

#include "layer/images/image_outbox.h"
#include "layer/images/resolver.h"

namespace sightline::layer::images {

// What the device was created with.
struct ImageFeatures {
  bool separate_depth_layouts = false;
  bool imageless_framebuffers = false;
  bool resolves_depth = false;
};

// Adds a picture without texels for each plane.
void add_missing_pictures(const Attachment& attachment, std::string_view reason,
                          std::vector<Picture>& pictures);

class AttachmentCopy {
 public:
  // Adds a picture for each layer and plane. Fails, and adds nothing, with the reason why there can be none.
  static Result<AttachmentCopy> plan(const Device& device, const ImageFeatures& features,
                                     const Attachment& attachment, Resolver::Pass pass, StagingMemory& memory,
                                     std::vector<Picture>& pictures);

  // It leaves the attachment as it found it, and orders all later work after itself.
  void record(const CopySteps& steps) const noexcept;

 private:
  struct Region {
    VkImageAspectFlags aspect;
    // Among the attachment's layers.
    size_t place;
    VkDeviceSize offset;
  };

  void plan_layout_changes(bool separate_depth_layouts);

  Attachment attachment_;
  // Without its claim, which the pictures hold.
  Staging staging_;
  std::unique_ptr<Resolver> resolver_;
  std::vector<Region> regions_;
  std::vector<VkImageMemoryBarrier> before_;
  std::vector<VkImageMemoryBarrier> after_;
};

}  // namespace sightline::layer::images
