#pragma once

#include "capture/events/cpu/cpu_events.h"

namespace sightline::layer {

// Where the parts of the CPU sampler put their events.
class CpuOutput {
 public:
  void add(uint8_t kind, Interval time, uint32_t thread, uint32_t subject, uint64_t value,
           const EventTexts& texts) {
    write({{static_cast<uint64_t>(time.start), static_cast<uint64_t>(time.end), value, thread, subject, kind,
            EventClock::kMonotonic},
           texts});
  }

 protected:
  ~CpuOutput() = default;

 private:
  virtual void write(const NamedEvent& named) = 0;
};

}  // namespace sightline::layer
