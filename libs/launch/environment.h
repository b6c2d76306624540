// The variables through which a child gets the layer. Nothing outside the child is changed.
#pragma once

#include <string>
#include <vector>

#include "base/options.h"

namespace sightline {

// Entries are NAME=VALUE. The user's layers are kept, below ours. The options replace every inherited
// SIGHTLINE_ setting, so a variable left over in a shell cannot start or redirect a capture.
std::vector<std::string> child_environment(const std::vector<std::string>& inherited, const Options& options,
                                           const std::string& layer_directory);

}  // namespace sightline
