// Images on their way from the GPU into the capture.
#pragma once

#include <list>

#include "capture/images.wire.h"
#include "layer/images/staging.h"

namespace sightline::layer::images {

struct Picture {
  image_meta::Image description;
  // Empty if it is missing.
  Staging texels;

  void lose(std::string_view reason);
};

// The pictures that one execution of one pass, or one present, leaves.
struct Shot {
  uint32_t capture = 0;

  // Guards the rest.
  std::mutex mutex;
  std::vector<Picture> pictures;
  bool is_finished = false;
  // As in Blob.
  uint32_t queue = 0;
  uint64_t ticks = 0;
};

// For a present, whose time is on the CPU's clock.
std::shared_ptr<Shot> finished_shot(uint32_t capture, uint64_t ticks, Picture picture);

class ImageOutbox {
 public:
  explicit ImageOutbox(const StagingMemory& memory) : memory_(memory) {}

  void add(std::shared_ptr<Shot> shot);
  bool has_unwritten(uint32_t capture);
  // All that is finished, since this may be the capture's last call.
  void write(BlobWriter& writer);

 private:
  void write_picture(Shot& shot, Picture& picture, BlobWriter& writer);

  const StagingMemory& memory_;
  std::mutex mutex_;
  std::list<std::shared_ptr<Shot>> shots_;
  // The last capture that was told of the cap. Only the service thread uses it.
  uint32_t warned_ = 0;
};

}  // namespace sightline::layer::images
