// The attachments of one instance of a pass, as they will be when it ends, whichever way it was begun.
#pragma once

#include <string>

#include "inspect/images/texel_format.h"
#include "layer/images/image_registry.h"

namespace sightline::layer::images {

struct Plane {
  Aspect aspect = Aspect::kColour;
  VkImageLayout layout{};
  // False with VK_ATTACHMENT_STORE_OP_NONE, which programs use for what they only read.
  bool is_stored = true;

  VkImageAspectFlags bit() const { return 1U << static_cast<int>(aspect); }
};

struct Attachment {
  uint32_t index = 0;
  bool is_resolve = false;
  std::string name;
  ViewFacts view;
  // Colour; or depth, stencil or both.
  std::vector<Plane> planes;
  // The image's layers that the pass draws into.
  std::vector<uint32_t> layers;
  // Why it cannot be copied, if so.
  std::string_view obstacle;

  VkExtent2D size() const;
};

std::vector<Attachment> attachments_of(const Device& device, const ImageRegistry& registry,
                                       const VkRenderPassBeginInfo& info);
std::vector<Attachment> attachments_of(const Device& device, const ImageRegistry& registry,
                                       const VkRenderingInfo& info);

// What the program lets the GPU discard has to be stored if it is to be copied.
inline void keep_contents(VkAttachmentStoreOp& store) {
  if (store == VK_ATTACHMENT_STORE_OP_DONT_CARE) store = VK_ATTACHMENT_STORE_OP_STORE;
}

// The program's dynamic rendering, with nothing discarded.
class StoringRendering {
 public:
  explicit StoringRendering(const VkRenderingInfo& original);
  StoringRendering(const StoringRendering&) = delete;

  const VkRenderingInfo& info() const { return info_; }

 private:
  VkRenderingInfo info_;
  std::vector<VkRenderingAttachmentInfo> attachments_;
};

}  // namespace sightline::layer::images
