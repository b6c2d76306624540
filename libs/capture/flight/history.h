// Plays a flight ring's last seconds into a capture, as the beginning of an ordinary stream.
#pragma once

#include <functional>

#include "capture/flight/ring.h"

namespace sightline {

struct HistoryRequest {
  // Its pid, program and so on; the times are filled in.
  meta::Start start;
  // Records that this capture has got by its own way are left out.
  uint32_t continued_by = 0;
  int64_t extra_reach_ns = 0;
};

struct HistorySummary {
  uint64_t last_ticks = 0;
  // Where each queue was at the end.
  std::vector<meta::Fact> gpu_work;
};

// The start, devices and queues that the ring's owner has stored.
meta::Metadata context_of(const FlightRing& ring);

// It begins at a frame's start, as far before the newest submit or present as the ring is set to reach. So a
// program that hung long ago still shows how it got there. `flush` is called after each block.
Result<HistorySummary> play_history(const FlightRing& ring, const HistoryRequest& request, RecordSink& sink,
                                    const std::function<Status()>& flush);

}  // namespace sightline
