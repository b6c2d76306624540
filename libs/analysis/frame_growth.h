// How much more one frame spent on something than the median of its neighbours did.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "analysis/frame_costs.h"

namespace sightline {

struct CostedFrame {
  const Frame* frame = nullptr;
  const FrameCosts* costs = nullptr;
};

struct Growth {
  int64_t now = 0;
  int64_t usual = 0;
  // The name that grew, or the greatest part of a sum.
  const Cost* cost = nullptr;

  int64_t ns() const { return now - usual; }
};

// Whether a frame's cost is among those wanted.
using CostFilter = std::function<bool(const FrameCosts& frame, const Cost& cost)>;
using CostList = std::vector<Cost> FrameCosts::*;

struct Neighbourhood {
  CostedFrame subject;
  std::vector<CostedFrame> neighbours;

  // Absent if the frame, or every neighbour, lacks the figure.
  std::optional<Growth> of_figure(
      const std::function<std::optional<int64_t>(const CostedFrame&)>& figure) const;
  Growth of_sum(CostList list, const CostFilter& filter) const;
  // Each name that grew by `least` or more, the greatest growth first.
  std::vector<Growth> of_names(CostList list, const CostFilter& filter, int64_t least) const;
};

}  // namespace sightline
