// What to call the things that the reader passes over, to follow "Skipped ".
#pragma once

#include <cstdint>
#include <string>

namespace sightline::perfetto {

// By the field of TracePacket. Empty for those that tell of the recording itself, and hold no events.
std::string skipped_packets(uint32_t field);
// By the field of FtraceEvent.
std::string skipped_kernel_events(uint32_t field);

}  // namespace sightline::perfetto
