#pragma once

#include <span>
#include <vector>

#include "capture/timeline/frame.h"

namespace sightline {

struct Hitch {
  // The frame's place in the list that was searched, and its number.
  size_t index = 0;
  uint64_t frame = 0;
  double ms = 0;
  double median_ms = 0;
};

class Store;

// The frames that take at least 1.5 times, and 4 ms more than, the median of the 19 around them, in order.
// Near either end the 19 are the first or the last. Start-up, cut and disturbed frames take no part.
std::vector<Hitch> find_hitches(std::span<const Frame> frames);
// Among the store's main frames.
std::vector<Hitch> find_hitches(const Store& store);

}  // namespace sightline
