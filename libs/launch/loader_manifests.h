// The layers and drivers that the Vulkan loader would find in a given environment.
#pragma once

#include <string>
#include <vector>

#include "launch/environment.h"

namespace sightline {

struct Manifest {
  std::string path;
  // Empty for a driver.
  std::string name;
  std::string library;
  bool is_implicit = false;
  // An override layer, as Vulkan Configurator installs, can keep other layers from loading in these two ways.
  std::vector<std::string> barred_layers;
  bool replaces_layer_paths = false;
};

struct LoaderManifests {
  std::vector<Manifest> layers;
  std::vector<Manifest> drivers;
};

// Files that make no sense are left out, as the loader leaves them out.
LoaderManifests read_loader_manifests(const Variables& variables);

}  // namespace sightline
