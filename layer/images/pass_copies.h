// Decides which passes get copies of their attachments, records them, and hands each execution's to the
// outbox.
//
// Copies go in when a pass is recorded, which is before anyone knows in which frame it will run.
#pragma once

#include "layer/images/attachment_copy.h"

namespace sightline::layer::images {

class PassCopies {
 public:
  PassCopies(Device& device, ImageFeatures features, StagingMemory& memory, ImageOutbox& outbox);

  // Whether a pass that is recorded now may run in a frame capture.
  bool are_wanted() const;
  void begin(VkCommandBuffer commands, std::vector<Attachment> attachments, Resolver::Pass pass, bool wanted);
  // After the pass has ended. It does nothing for one that was not begun here.
  void end(VkCommandBuffer commands);
  void count_present() { ++presents_; }

 private:
  class Recorded;
  struct OpenPass {
    std::vector<Attachment> attachments;
    Resolver::Pass pass;
    bool wanted;
  };

  Device& device_;
  const ImageFeatures features_;
  StagingMemory& memory_;
  ImageOutbox& outbox_;
  FactMap<VkCommandBuffer, OpenPass> open_passes_;
  const bool frames_are_submits_;
  std::atomic<uint64_t> presents_{0};
  // Until so many presents, passes count as being recorded a frame or more before they are submitted.
  std::atomic<uint64_t> records_ahead_until_{1};
};

}  // namespace sightline::layer::images
