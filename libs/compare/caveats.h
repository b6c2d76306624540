// What the reader of a comparison must know before trusting it, in sentences.
#pragma once

#include "compare/comparison.h"

namespace sightline::diff {

// Differences in how the two were captured.
std::vector<std::string> warnings_about(const Store& base, const Store& changed);
// Where a regression could hide. The comparison's changes and counts must be there.
std::vector<std::string> missing_from(const Comparison& comparison, const Store& base, const Store& changed);

}  // namespace sightline::diff
