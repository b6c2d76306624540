// One series' frames as counters, so that their course shows beside the other tracks.
#pragma once

#include <array>

#include "capture/timeline/timeline_sink.h"

namespace sightline {

class FrameCounters {
 public:
  // `suffix` tells this series from others.
  void add(TimelineSink& sink, ProcessId process, uint32_t series, std::string_view suffix,
           const Frame& frame);

 private:
  std::array<std::optional<TrackId>, 4> tracks_;
};

}  // namespace sightline
