// A launch as one line to paste elsewhere. A program started so appears in any monitor, even a later one.
#pragma once

#include <string>

#include "launch/profile.h"

namespace sightline {

// A call of `sightline run`, with absolute paths, so that it works from any directory.
Result<std::string> terminal_command(const LaunchProfile& profile);

// Variables before %command%, and the arguments after it. Steam supplies the program and its directory.
// No helper program is involved, since Steam's runtime changes the libraries that one would get.
Result<std::string> steam_launch_options(const LaunchProfile& profile);

}  // namespace sightline
