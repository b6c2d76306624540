// Captures of made-up frames and passes, with seeded noise.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "capture/store/store_builder.h"

namespace sightline::test {

struct MadeUpPass {
  std::vector<std::string> labels;
  double ms = 1;
  std::string name = "Draws";
  std::string shaders;
  bool untimed = false;
  // A label over its first half.
  std::string inner_label;
};

struct MadeUpRun {
  size_t frames = 200;
  std::vector<MadeUpPass> passes = {{{"Scene", "Shadows"}, 2}, {{"Scene", "Lighting"}, 4}, {{"Bloom"}, 1}};
  // Changes the passes of one frame, counted from 0.
  std::function<void(size_t frame, std::vector<MadeUpPass>& passes)> vary;
  // Shares of each time: anew in each frame, lingering over some dozens, and for the whole run.
  double jitter = 0.005;
  double wander = 0;
  double offset = 0;
  uint32_t seed = 1;
  bool has_gpu_times = true;
  // Frames this far apart leave the GPU idle.
  double least_frame_ms = 0;
  std::vector<std::pair<std::string, std::string>> facts = {{"GPU", "Acme 1, driver 1.0"}};
  // Called last.
  std::function<void(StoreBuilder& builder, ProcessId process)> add_more;
};

// The frames are numbered from 2, so none is the start-up frame. Each takes 1 ms more than its passes.
Store made_up(const MadeUpRun& run);

}  // namespace sightline::test
