// From a row of slices to rectangles. The cost goes by pixels, never by slices.
#pragma once

#include <optional>
#include <vector>

#include "capture/store/store.h"
#include "trace_analyzer/model/time_window.h"

namespace sightline::analyzer {

// Covers the pixels [left, right), at least one.
struct SliceBox {
  int left = 0;
  int right = 0;
  // The slice that is shown: the longest of the `count` that start in this pixel, so spikes stay visible.
  size_t index = 0;
  size_t count = 1;
};

// From left to right, within the window; no two share a pixel.
std::vector<SliceBox> lay_out_row(const Row& row, const TimeWindow& window);

// The box at `x`, or else the nearest within `reach` pixels: one-pixel boxes are hard to hit.
std::optional<SliceBox> box_near(std::span<const SliceBox> boxes, int x, int reach);

}  // namespace sightline::analyzer
