#pragma once

#include <optional>
#include <span>
#include <vector>

#include "capture/store/store.h"

namespace sightline::diff {

// Tells which frame submitted a piece of GPU work, which may run several frames later.
class FrameFinder {
 public:
  FrameFinder(const Store& store, std::span<const Frame> frames);

  size_t frame_count() const { return frames_.size(); }
  size_t frames_begun_in(Interval time) const;
  // Its place among the frames. Quickest when asked in the order of time.
  std::optional<uint32_t> frame_of(SliceRef work);

 private:
  struct GpuSide {
    Interval time;
    // The latest end of this one and all before it.
    int64_t reach = 0;
    uint32_t frame = 0;
  };

  std::optional<uint32_t> frame_on_cpu_at(int64_t time) const;
  std::optional<uint32_t> frame_that_submitted(SliceRef work) const;

  const Store& store_;
  std::span<const Frame> frames_;
  // By start.
  std::vector<GpuSide> gpu_sides_;
  // How many had begun when the last piece of work did.
  size_t begun_ = 0;
};

}  // namespace sightline::diff
