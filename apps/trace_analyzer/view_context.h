// What a view of a capture gets from its page. Views share their selection through the timeline.
#pragma once

#include <functional>
#include <string>

#include "trace_analyzer/model/document.h"

namespace sightline::analyzer {

class TimelinePane;

enum class View : uint8_t { kSummary, kTimeline, kFrame, kStream };

struct ViewContext {
  DocumentPtr document;
  TimelinePane* timeline = nullptr;
  // Does nothing if the capture has no such view.
  std::function<void(View view)> show;
  // In a tab of its own.
  std::function<void(const std::string& path)> open_capture;
};

struct ComparisonContext {
  DocumentPtr base;
  DocumentPtr changed;
  // Goes to the timeline of one of the two.
  std::function<void(const DocumentPtr& document, SliceRef slice)> reveal;
  // Replaces the comparison with one the other way round.
  std::function<void()> swap;
};

}  // namespace sightline::analyzer
