// What a launch sets up beside the layer: the collector of the program's tasks, and GFXReconstruct.
#pragma once

#include <optional>
#include <string>

#include "launch/environment.h"

namespace sightline {

// Returns a sentence for the user if their own ITT collector stays in place of ours.
std::optional<std::string> add_task_collector(Variables& variables, const Options& options,
                                              const std::string& layer_library);

// For a replayable launch, puts GFXReconstruct above all other explicit layers, so that none of them is in
// its recording.
Status add_api_recorder(Variables& variables, const Options& options);

// Continues "...; ".
constexpr std::string_view kHowToInstallGfxreconstruct =
    "install it (on Debian and Ubuntu: apt install gfxreconstruct), or the Vulkan SDK";

}  // namespace sightline
