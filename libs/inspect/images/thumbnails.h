// The small pictures of presented frames that a stream holds.
#pragma once

#include <string_view>
#include <vector>

#include "base/result.h"
#include "capture/store/store.h"
#include "inspect/images/pixels.h"

namespace sightline {

// It points into its store.
struct Thumbnail {
  // The `series` of its window's frames.
  uint32_t window = 0;
  // The number of the frame that it shows.
  uint64_t frame = 0;
  // Of the present.
  int64_t time = 0;
  uint32_t width = 0;
  uint32_t height = 0;
  std::string_view jpeg;
};

// In the order of their times. It decodes nothing.
std::vector<Thumbnail> list_thumbnails(const Store& store);
// A sentence for a capture of which list_thumbnails() gives nothing.
std::string why_no_thumbnails(const Store& store);

Result<Rgba8Image> decode_thumbnail(const Thumbnail& thumbnail);

}  // namespace sightline
