// What the details panel and the tooltips say, apart from how they show it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "trace_analyzer/model/document.h"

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

struct Description {
  std::string title;
  std::string subtitle;
  // Reasons not to take the figures at face value.
  std::vector<std::string> cautions;
  std::vector<Section> sections;
};

Description describe_slice(const Document& document, SliceRef slice);
Description describe_capture(const Document& document);
// A few lines, for a tooltip.
std::string describe_briefly(const Document& document, SliceRef slice);

// "vkcube (PID 123)".
std::string process_title(const Process& process);
// "n/a" where there is none.
std::string duration_text(std::optional<int64_t> nanoseconds);
std::string milliseconds_text(std::optional<double> milliseconds);

}  // namespace sightline::analyzer
