// The attachments and presented images that a frame capture holds.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/result.h"
#include "capture/store/store.h"
#include "inspect/images/pixels.h"

namespace sightline {

enum class ImageRole : uint8_t { kColour, kDepth, kStencil, kResolve, kPresented };

// One layer of one level of one aspect. It points into its store.
struct CapturedImage {
  ImageRole role = ImageRole::kColour;
  Aspect aspect = Aspect::kColour;
  // Its place among the pass's attachments, or the window's number.
  uint32_t attachment = 0;
  // What the program calls it, if anything.
  std::string name;
  // A VkFormat, for format_name().
  uint32_t format = 0;
  uint32_t width = 0;
  uint32_t height = 0;
  // More than one were resolved: colour to the mean, the rest to the first sample.
  uint32_t samples = 1;
  uint32_t layer = 0;
  uint32_t level = 0;

  int64_t time = 0;
  // The "gpu.pass" slice that it follows. A presented image has none.
  std::optional<SliceRef> pass;
  // The number of the frame that drew or presented it.
  std::optional<uint64_t> frame;

  // A sentence that says why there are no pixels. Empty if there are.
  std::string missing;
  // Sentences that say what else to know about them.
  std::string note;
  std::vector<const StoredBlob*> parts;

  // Such as "Colour 0", "Depth, layer 2" or "Presented".
  std::string title() const;
};

// In the order of their times, and of the attachments within a pass. It decodes nothing.
std::vector<CapturedImage> list_images(const Store& store);

// Fails, with the reason, for an image that is missing or damaged.
Result<Pixels> decode_image(const CapturedImage& image);

}  // namespace sightline
