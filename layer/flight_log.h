// The flight recorder's writing side, for any thread. It takes what happens a few times a frame, always:
// submits, presents, waits, pipeline creations, and GPU work down to passes.
#pragma once

#include "capture/flight/ring.h"
#include "layer/device_table.h"

namespace sightline::layer {

class FlightLog {
 public:
  FlightLog(std::unique_ptr<FlightRing> ring, meta::Start start);

  FlightRing& ring() const { return *ring_; }

  // Devices and queues, which replace those with their ids.
  void describe(const meta::Metadata& objects);
  void add_clock_sample();
  void add_metadata(const meta::Metadata& metadata) const;

  void note_device_loss(const std::string& device);
  // The name of a device that was lost since the previous call.
  std::optional<std::string> take_device_loss();

 private:
  std::unique_ptr<FlightRing> ring_;
  std::mutex mutex_;
  meta::Metadata context_;
  std::optional<std::string> lost_device_;
};

// Null while the flight recorder is off. It goes only while the program has no instance.
inline constinit std::atomic<FlightLog*> g_flight_log{nullptr};

inline FlightLog* flight_log() {
  return g_flight_log.load(std::memory_order_acquire);
}

// For a call that the flight recorder keeps. `is_captured`: it belongs to the running capture.
void record_key_call(Function function, uint64_t start, uint64_t end, bool is_captured,
                     uint64_t submission = 0) noexcept;

}  // namespace sightline::layer
