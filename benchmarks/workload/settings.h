#pragma once

#include <cstdint>

namespace sightline::benchmark {

struct Settings {
  uint32_t frames = 200;
  uint32_t warm_up_frames = 20;
  uint32_t passes = 10;
  uint32_t draws = 1000;
  uint32_t threads = 1;
  uint32_t draws_per_second = 0;
  bool own_timestamps = false;
  bool record_only = false;
  bool pause = false;

  uint64_t draws_per_thread() const { return uint64_t{passes} * draws; }
  uint64_t draws_per_frame() const { return draws_per_thread() * threads; }
};

// Ends the program after --help or a mistake.
Settings parse_settings(int argc, char** argv);

}  // namespace sightline::benchmark
