#include "launch/companions.h"

#include <algorithm>

#include "base/os/file.h"
#include "base/text.h"
#include "launch/installation.h"
#include "launch/loader_manifests.h"
#include "replay/recording.h"

namespace sightline {

std::optional<std::string> add_task_collector(Variables& variables, const Options& options,
                                              const std::string& layer_library) {
  constexpr const char* kCollector = "INTEL_LIBITTNOTIFY64";
  variables["SIGHTLINE_LIBRARY"] = layer_library;
  const std::string theirs = value_of(variables, kCollector);
  // Another Sightline's is from a launch around this one, and would be a second runtime.
  if (theirs.empty() || os::file_name(theirs) == kLayerLibraryName) {
    variables.erase(kCollector);
    if (options.itt == Toggle::kOn) variables[kCollector] = layer_library;
  } else if (options.itt == Toggle::kOn) {
    return concat(kCollector, " names another ITT collector, ", theirs,
                  ", so that one gets the program's tasks; unset it to have them in Sightline's captures.");
  }
  return std::nullopt;
}

Status add_api_recorder(Variables& variables, const std::string& directory) {
  const std::vector<Manifest> layers = read_loader_manifests(variables).layers;
  const auto recorder = std::find_if(layers.begin(), layers.end(),
                                     [](const Manifest& layer) { return layer.name == kRecorderLayerName; });
  if (recorder == layers.end()) {
    return Error{concat("A replayable launch needs GFXReconstruct, whose layer was not found; ",
                        kHowToInstallGfxreconstruct, ".")};
  }
  // The manifest alone: its directory would bring the layers beside it above ours.
  put_layer_first(variables, kRecorderLayerName, recorder->path);
  variables[recording::kFileVariable] =
      concat(os::absolute_path(directory), "/recording", recording::kEnding);
  variables["GFXRECON_CAPTURE_FILE_TIMESTAMP"] = "false";
  // A recording that begins late would number its frames differently.
  for (const char* name : {"GFXRECON_CAPTURE_FRAMES", "GFXRECON_CAPTURE_TRIGGER", "GFXRECON_DISABLE"})
    variables.erase(name);
  variables.emplace("GFXRECON_LOG_LEVEL", "error");
  return {};
}

}  // namespace sightline
