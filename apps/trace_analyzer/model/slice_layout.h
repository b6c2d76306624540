// From a row of slices to rectangles. With a built summary the cost goes by pixels, never by slices.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "trace_analyzer/model/slice_summary.h"
#include "trace_analyzer/model/time_window.h"

namespace sightline::analyzer {

// Covers the pixels [left, right), at least one.
struct SliceBox {
  int left = 0;
  int right = 0;
  // The slice that is shown: the longest of those that start in this pixel, so spikes stay visible.
  size_t index = 0;
  NameId name = 0;
  uint16_t weight = 0;
};

// Replaces `boxes` with those of the summary's slices in the window, from left to right; no two share a
// pixel.
void lay_out_row(const Store& store, TrackId track, uint32_t row, const SliceSummary& summary,
                 const TimeWindow& window, std::vector<SliceBox>& boxes);

// The box at `x`, or else the nearest within `reach` pixels: one-pixel boxes are hard to hit.
std::optional<SliceBox> box_near(std::span<const SliceBox> boxes, int x, int reach);

}  // namespace sightline::analyzer
