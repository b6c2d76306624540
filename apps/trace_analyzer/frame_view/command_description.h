// What the frame view says in words, apart from how it shows them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "trace_analyzer/frame_view/frame_selection.h"
#include "trace_analyzer/model/description.h"

namespace sightline::analyzer {

constexpr std::string_view kDrawsOverlap =
    "Draws overlap on a GPU, so their times do not add up to the pass's.";

// With its unit, or "n/a". A partial figure is given as a lower bound.
std::string figure_text(inspect::MeasureIndex measure, std::optional<int64_t> figure, bool partial = false);

// With nothing selected, it describes the frame.
Description describe_frame_selection(const Document& document, const inspect::CommandTree& tree,
                                     FrameSelection selection);

// For the chooser.
std::string captured_frame_title(const Store& store, const inspect::CapturedFrame& frame);

// What sets this capture apart from a full one of a live frame. Empty if nothing does.
std::string frame_capture_caveats(const Store& store);

}  // namespace sightline::analyzer
