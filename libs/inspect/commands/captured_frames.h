// The frames of a capture that there is something to look into.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "inspect/images/captured_images.h"

namespace sightline::inspect {

struct CapturedFrame {
  ProcessId process = 0;
  // Null for a process without frames, whose work is then taken as one.
  const Track* track = nullptr;
  size_t index = 0;
  // Covers its time on the CPU and on the GPU, so it overlaps its neighbours.
  Interval time;

  const Frame* frame() const { return track != nullptr ? &track->frames[index] : nullptr; }
};

// Whether the track holds a queue's batches, labels, passes or commands.
bool holds_frame_work(const TrackInfo& track);

// Those with commands; in a frame capture, those with any GPU work or an image.
std::vector<CapturedFrame> captured_frames(const Store& store, std::span<const CapturedImage> images);
// The one to open on: a whole frame, and if possible one that a frame capture was taken of.
size_t first_frame_of_interest(std::span<const CapturedFrame> frames);

// Whether the frame ends with presenting this image.
bool presents(const CapturedFrame& frame, const CapturedImage& image);
// The GPU can work on two frames at once. The submit then decides.
bool owns_batch(const Store& store, const CapturedFrame& frame, SliceRef batch);
// For GPU work, or a frame's own slice.
std::optional<size_t> frame_holding(const Store& store, std::span<const CapturedFrame> frames,
                                    SliceRef slice);

}  // namespace sightline::inspect
