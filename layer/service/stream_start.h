// What every stream of this process begins with.
#pragma once

#include "capture/metadata.wire.h"
#include "layer/settings.h"

namespace sightline::layer {

meta::Metadata describe_functions();
// Without its times.
meta::Start describe_start(const Settings& settings, std::string_view mode, Detail detail);
// Sets its times to now, which it returns.
meta::CpuClockSample stamp_start(meta::Start& start);

}  // namespace sightline::layer
