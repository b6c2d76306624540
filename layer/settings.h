#pragma once

#include <string>
#include <vector>

#include "base/options.h"

namespace sightline::layer {

struct Settings {
  Options options;
  std::string program;
  std::vector<std::string> command_line;
  // The output is VulkanProfiler's: JSON whatever its name, and in place of an older file.
  bool output_is_vkprof = false;
};

// From SIGHTLINE_* and VKPROF_* variables, with paths made absolute. Warns of each that it cannot follow.
Settings read_settings(const char* application_name);

// A launch that records into one file has all of it anyway.
inline bool takes_triggers(const Options& options) {
  return options.tracing == Tracing::kOn && options.output.empty();
}

inline bool keeps_flight_recorder(const Options& options) {
  return takes_triggers(options) && options.flight_seconds != 0;
}

// How --memory is split, in bytes. The last eighth is for the service thread's buffers.
struct MemoryShares {
  size_t pool;
  size_t flight;
  size_t recordings;
};
MemoryShares memory_shares(const Options& options);

// Such as "/home/me/captures/game_1234_".
std::string capture_path_prefix(const Settings& settings);

}  // namespace sightline::layer
