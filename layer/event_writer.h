// Puts platform events into the running capture and the flight recorder.
#pragma once

#include <string>

#include "capture/pool/pool.h"

namespace sightline::layer {

// The flight recorder is small, and takes only what happens a few times a frame.
enum class InFlight : bool { kNo, kYes };

// Callers serialize access, and hold the runtime or run on the service thread, so that the pool stays.
class EventWriter {
 public:
  EventWriter() = default;
  EventWriter(const EventWriter&) = delete;
  ~EventWriter();

  // `capture` is the one that the event belongs to, or 0; usually `g_hot.recording`. One that is no longer
  // collecting takes nothing. An event that finds the pool full is counted as lost.
  void add(const NamedEvent& event, uint32_t capture, InFlight in_flight);

 private:
  Journal journal_{BlockKind::kPlatformEvents};
  uint32_t pool_generation_ = 0;
  std::string texts_;
};

}  // namespace sightline::layer
