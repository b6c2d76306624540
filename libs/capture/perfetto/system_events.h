// Reads what Android's own services report: polled statistics, and the compositor's view of each frame.
#pragma once

#include <cstdint>
#include <string_view>

#include "capture/perfetto/context.h"

namespace sightline::perfetto {

void add_system_statistics(std::string_view message, int64_t time, Context& context);
void add_process_statistics(std::string_view message, int64_t time, Context& context);
void add_frame_timeline_event(std::string_view message, int64_t time, Context& context);

}  // namespace sightline::perfetto
