#pragma once

#include "trace_analyzer/stream_view/frame_columns.h"

namespace sightline::analyzer::stream {

struct FrameDifference {
  struct Line {
    const FrameColumn* column = nullptr;
    std::optional<double> ms;
    std::optional<double> reference_ms;

    std::optional<double> difference() const {
      return ms && reference_ms ? std::optional(*ms - *reference_ms) : std::nullopt;
    }
  };

  // Frame time, CPU busy and GPU busy; then the passes of either frame, those that differ most first.
  std::vector<Line> lines;
  // Which pass differs most. Empty if the capture has no passes.
  std::string sentence;
};

// Against another frame or, without one, against each figure's median.
FrameDifference frame_difference(const FrameColumns& columns, size_t frame, std::optional<size_t> reference);

}  // namespace sightline::analyzer::stream
