#include "launch/loader_manifests.h"

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "base/os/file.h"
#include "base/text.h"

namespace sightline {
namespace {

constexpr uintmax_t kLargestManifest = 1 << 20;

// The directories that the loader always searches, as a list with colons.
std::string standard_places(const Variables& variables, std::string_view kind) {
  const auto chosen_or = [&](const char* name, const std::string& fallback) {
    const std::string value = value_of(variables, name);
    return value.empty() ? fallback : value;
  };
  const std::string home = value_of(variables, "HOME");
  const std::string roots =
      concat(chosen_or("XDG_CONFIG_HOME", home + "/.config"), ":", chosen_or("XDG_CONFIG_DIRS", "/etc/xdg"),
             ":/etc:", chosen_or("XDG_DATA_HOME", home + "/.local/share"), ":",
             chosen_or("XDG_DATA_DIRS", "/usr/local/share:/usr/share"));
  std::string places;
  for (const std::string_view root : split(roots, ':')) places += concat(":", root, "/vulkan/", kind);
  return places;
}

std::vector<std::string> manifest_files(std::string_view places) {
  std::vector<std::string> files;
  for (const std::string_view place : split(places, ':')) {
    if (place.ends_with(".json")) files.emplace_back(place);
    std::vector<std::string> names = os::list_directory(std::string(place));
    std::sort(names.begin(), names.end());
    for (const std::string& name : names) {
      if (name.ends_with(".json")) files.push_back(concat(place, "/", name));
    }
  }
  return files;
}

// Null if there is none.
const nlohmann::json& member(const nlohmann::json& object, const char* key) {
  static const nlohmann::json none;
  return object.contains(key) ? object[key] : none;
}

std::string text_in(const nlohmann::json& value) {
  return value.is_string() ? value.get<std::string>() : std::string();
}

Manifest to_manifest(const nlohmann::json& entry, const std::string& path, bool is_implicit) {
  Manifest manifest{path, text_in(member(entry, "name")), text_in(member(entry, "library_path")),
                    is_implicit};
  // An override for named programs may not concern this one.
  if (!member(entry, "app_keys").empty()) return manifest;
  for (const auto& name : member(entry, "blacklisted_layers"))
    manifest.barred_layers.push_back(text_in(name));
  manifest.replaces_layer_paths = !member(entry, "override_paths").empty();
  return manifest;
}

void read_manifests(std::string_view places, bool is_implicit, std::vector<Manifest>& found) {
  for (const std::string& path : manifest_files(places)) {
    // This fails for a pipe too, which could block.
    std::error_code error;
    if (std::filesystem::file_size(path, error) > kLargestManifest || error) continue;
    const auto text = os::read_file(path);
    if (!text) continue;
    const auto json = nlohmann::json::parse(*text, nullptr, false);
    for (const char* key : {"ICD", "layer"}) {
      if (json.contains(key)) found.push_back(to_manifest(json[key], path, is_implicit));
    }
    for (const auto& entry : member(json, "layers")) found.push_back(to_manifest(entry, path, is_implicit));
  }
}

}  // namespace

LoaderManifests read_loader_manifests(const Variables& variables) {
  LoaderManifests manifests;
  read_manifests(standard_places(variables, "implicit_layer.d"), true, manifests.layers);

  std::string layers = value_of(variables, "VK_LAYER_PATH");
  if (layers.empty())
    layers = value_of(variables, "VK_ADD_LAYER_PATH") + standard_places(variables, "explicit_layer.d");
  read_manifests(layers, false, manifests.layers);

  std::string drivers = value_of(variables, "VK_DRIVER_FILES");
  if (drivers.empty()) drivers = value_of(variables, "VK_ICD_FILENAMES");
  if (drivers.empty())
    drivers = value_of(variables, "VK_ADD_DRIVER_FILES") + standard_places(variables, "icd.d");
  read_manifests(drivers, false, manifests.drivers);
  return manifests;
}

}  // namespace sightline
