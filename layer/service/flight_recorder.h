// Owns the flight recorder from the program's first device until its last instance goes, and saves it.
#pragma once

#include "capture/flight/saving.h"
#include "layer/flight_log.h"
#include "layer/service/device_list.h"
#include "layer/settings.h"

namespace sightline::layer {

class FlightRecorder {
 public:
  struct Saved {
    std::string path;
    std::string note;
  };

  FlightRecorder(const Settings& settings, DeviceList& devices) : settings_(settings), devices_(devices) {}

  // From the thread that creates a device.
  void start();
  // The program is ending as it should, so there is nothing to save after it.
  void dismiss();
  // Only while the program has no instance.
  void stop();

  // These are for the service thread. work() returns how soon to call it again, if at all.
  std::optional<int64_t> work();
  // Collects what the GPU has finished, and reads the clocks.
  void bring_up_to_date();
  // Without a path, under a new name in the capture directory.
  Result<Saved> save(const FlightOccasion& occasion, const std::string& path,
                     const std::function<void()>& between_blocks);

 private:
  const Settings& settings_;
  DeviceList& devices_;
  std::mutex mutex_;
  std::optional<FlightLog> log_;
  bool dismissed_ = false;
  int64_t next_update_ns_ = 0;
};

// Saves the flight recorders of programs that died with no Sightline tool to notice. Each holds memory until
// then.
void recover_forgotten_flights();

}  // namespace sightline::layer
