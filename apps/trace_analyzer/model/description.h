// What the details panel and the tooltips say, apart from how they show it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/run_verdict.h"
#include "analysis/slice_totals.h"
#include "trace_analyzer/model/document.h"
#include "trace_analyzer/model/wording.h"

namespace sightline::analyzer {

struct Property {
  std::string name;
  std::string value;
  // The slice that the value names.
  std::optional<SliceRef> link;
};

struct Section {
  std::string heading;
  std::vector<Property> properties;
};

Section describe_verdict(const RunVerdict& run);

struct Description {
  std::string title;
  std::string subtitle;
  // Reasons not to take the figures at face value.
  std::vector<std::string> cautions;
  std::vector<Section> sections;
};

// `namesakes` are the totals of the slice's name, if they are known.
Description describe_slice(const Document& document, SliceRef slice, const SliceTotals* namesakes = nullptr);
// A few lines, for a tooltip.
std::string describe_briefly(const Document& document, SliceRef slice);

// Of the frames that share some of the time; empty where there are none.
std::string describe_verdict_briefly(const Document& document, Interval time);

Description describe_capture(const Document& document);
// It goes through the frames in the range, so it belongs on a worker.
Description describe_range(const Document& document, Interval range);

}  // namespace sightline::analyzer
