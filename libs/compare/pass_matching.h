#pragma once

#include <optional>
#include <span>
#include <vector>

#include "compare/pass_times.h"

namespace sightline::diff {

// From the surest down. kName is for a pass without labels.
enum class MatchedBy : uint8_t { kLabelPath, kName, kShaders, kPosition };

// Places in the two lists. A pass that was added or removed has only one, and no `by`.
struct PassMatch {
  std::optional<size_t> base;
  std::optional<size_t> changed;
  std::optional<MatchedBy> by;
};

// Every pass once: in the order of `changed`, with each removed one after the pass that it followed.
std::vector<PassMatch> match_passes(std::span<const PassSeries> base, std::span<const PassSeries> changed);

}  // namespace sightline::diff
