// The lines that Android's tracing calls write to the kernel's trace, such as "B|1234|doFrame".
#pragma once

#include <cstdint>
#include <string_view>

#include "capture/perfetto/context.h"

namespace sightline::perfetto {

void add_atrace_line(std::string_view line, uint32_t tid, int64_t time, Context& context);

}  // namespace sightline::perfetto
