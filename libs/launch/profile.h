#pragma once

#include <string>
#include <vector>

#include "base/options.h"

namespace sightline {

// Everything that a person chooses about a launch.
struct LaunchProfile {
  // A path, relative to our own working directory, or a name to look for in PATH. A Windows .exe runs through
  // Wine.
  std::string program;
  // Without the program itself. No shell sees them.
  std::vector<std::string> arguments;
  // Empty for our own.
  std::string working_directory;
  Options options;
  // NAME=VALUE, for the program alone. They replace inherited ones; the layer is then added to them.
  std::vector<std::string> variables;
};

}  // namespace sightline
