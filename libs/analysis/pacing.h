// How the two sides and the queues keep pace, and how frame times are spread.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "capture/store/store.h"

namespace sightline {

// Of the frames that count in statistics. Each figure is absent where it was not measured.
struct Pacing {
  // From the end of one frame's GPU work to the end of the next one's.
  std::optional<double> gpu_fps;
  // What each side could do if it never waited.
  std::optional<double> cpu_alone_fps;
  std::optional<double> gpu_alone_fps;
  std::optional<double> gpu_latency_ms;
  std::optional<double> display_wait_ms;
  std::optional<double> sleep_ms;
};

Pacing pacing_of(std::span<const Frame> frames);

struct QueueUse {
  TrackId batches = 0;
  // Those that were timed, in the stretch.
  uint64_t count = 0;
  // From 0 to 1, and absent without any.
  std::optional<double> utilisation;
  // From submit to start.
  std::optional<double> mean_wait_ms;
};

std::vector<QueueUse> queue_use(const Store& store, Interval time);
// From the first frame that counts in statistics to the last, or else the whole capture.
Interval measured_stretch(const Store& store);

// Bins of equal width, but the last also holds the slowest frames, which would squeeze the others into one.
struct Histogram {
  struct Bin {
    size_t count = 0;
    // The place of its longest frame.
    size_t example = 0;
  };

  int64_t start = 0;
  int64_t width = 1;
  bool last_is_open = false;
  std::vector<Bin> bins;

  Interval range_of(size_t bin) const {
    return {start + width * static_cast<int64_t>(bin), start + width * static_cast<int64_t>(bin + 1)};
  }
};

Histogram histogram_of(std::span<const Frame> frames, size_t most_bins);

// The place, among the store's main frames, of the one with the median time.
std::optional<size_t> typical_frame(const Store& store);
// By nearest rank, as in the statistics. Each pair is a size and an index.
size_t index_of_median(std::vector<std::pair<int64_t, size_t>>& sizes);

}  // namespace sightline
