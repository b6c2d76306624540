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

// Such as "/home/me/captures/game_1234_".
std::string capture_path_prefix(const Settings& settings);

}  // namespace sightline::layer
