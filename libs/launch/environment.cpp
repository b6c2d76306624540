#include "launch/environment.h"

#include <map>

#include "base/os/file.h"
#include "base/text.h"
#include "launch/installation.h"
#include "launch/os/permissions.h"

namespace sightline {
namespace {

using Variables = std::map<std::string, std::string>;

void put_first(std::string& list, std::string_view entry) {
  std::string extended(entry);
  for (const std::string_view other : split(list, ':')) {
    if (!other.empty() && other != entry) extended += concat(":", other);
  }
  list = extended;
}

// Older loaders order layers by the directories of their manifests, newer ones by name, so ours leads both.
void add_layer(Variables& variables, const std::string& layer_directory) {
  put_first(variables["VK_INSTANCE_LAYERS"], kLayerName);
  put_first(variables["VK_ADD_LAYER_PATH"], layer_directory);
  // This one makes the loader ignore VK_ADD_LAYER_PATH. Setting it ourselves would hide the system's layers.
  if (std::string& only_path = variables["VK_LAYER_PATH"]; only_path.empty()) {
    variables.erase("VK_LAYER_PATH");
  } else {
    put_first(only_path, layer_directory);
  }
}

void set_options(Variables& variables, const Options& options) {
  for (const OptionSpec& spec : option_specs()) {
    variables.erase(spec.variable);
    if (std::string value = spec.print(options); !value.empty()) variables[spec.variable] = std::move(value);
  }
  // The child may have another working directory.
  for (const char* name : {"SIGHTLINE_OUTPUT", "SIGHTLINE_CAPTURE_DIR", "SIGHTLINE_RUNTIME_DIR"}) {
    const auto path = variables.find(name);
    if (path != variables.end() && !path->second.empty()) path->second = os::absolute_path(path->second);
  }
}

void run_opengl_on_zink(Variables& variables) {
  variables["MESA_LOADER_DRIVER_OVERRIDE"] = "zink";
  variables["__GLX_VENDOR_LIBRARY_NAME"] = "mesa";
  // Zink refuses a driver for the CPU unless it is asked for one.
  if (!os::has_gpu_device()) variables.emplace("LIBGL_ALWAYS_SOFTWARE", "1");
}

}  // namespace

std::vector<std::string> child_environment(const std::vector<std::string>& inherited, const Options& options,
                                           const std::string& layer_directory) {
  Variables variables;
  for (const std::string& entry : inherited) {
    const size_t equals = entry.find('=');
    if (equals != std::string::npos) variables.emplace(entry.substr(0, equals), entry.substr(equals + 1));
  }
  add_layer(variables, layer_directory);
  set_options(variables, options);
  if (options.api == Api::kOpenGl) run_opengl_on_zink(variables);

  std::vector<std::string> entries;
  entries.reserve(variables.size());
  for (const auto& [name, value] : variables) entries.push_back(concat(name, "=", value));
  return entries;
}

}  // namespace sightline
