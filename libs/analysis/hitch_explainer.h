// The rules that choose one hitch's cause.
#pragma once

#include "analysis/core_waits.h"
#include "analysis/frame_growth.h"
#include "analysis/hitch_causes.h"

namespace sightline {

struct HitchScene {
  Neighbourhood around;
  // The hitch and the frames just before it, whose GPU work it may have waited for.
  std::vector<CostedFrame> recent;
  int64_t median_ns = 0;
};

HitchCause explain_hitch(const Store& store, std::span<const Role> roles, const CoreWaits& core_waits,
                         const HitchScene& scene);

}  // namespace sightline
