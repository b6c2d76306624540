// Fake GPUs, and the trees of files that their drivers would have.
#pragma once

#include <filesystem>

#include "base/text.h"
#include "layer/rig.h"

namespace sightline::test {

constexpr std::string_view kFakePciAddress = "0000:0a:00.0";
constexpr std::string_view kFakePciDirectory = "sys/bus/pci/devices/0000:0a:00.0/";

// Each file is replaced in one step, since the layer may be reading it.
inline void write_tree(const ScratchDirectory& root, std::string_view directory, const Environment& files) {
  for (const auto& [name, content] : files) {
    const std::filesystem::path path = root.file(concat(directory, name));
    std::filesystem::create_directories(path.parent_path());
    std::filesystem::rename(root.write("next", content + "\n"), path);
  }
}

inline Environment with_fake_gpu(Environment environment, const Environment& settings) {
  return with(
      with_other_layer(std::move(environment), "VK_LAYER_SIGHTLINE_fake_gpu", test_program("fake_gpu")),
      settings);
}

inline std::vector<std::string> gpu_state_program(std::string name) {
  return {test_program("sightline-gpu-state-program"), std::move(name)};
}

// Empty if there is no such track.
inline std::vector<double> samples_named(const Store& store, std::string_view name, std::string_view unit) {
  std::vector<double> values;
  for (const Track& track : store.tracks()) {
    if (track.info.name != name || track.info.unit != unit) continue;
    for (size_t i = 0; i < track.counter.size(); ++i) values.push_back(track.counter.value(i));
  }
  return values;
}

inline std::vector<std::string> facts_named(const Store& store, std::string_view key) {
  std::vector<std::string> values;
  for (const Process& process : store.processes()) {
    for (const auto& [name, value] : process.facts) {
      if (name == key) values.push_back(value);
    }
  }
  return values;
}

}  // namespace sightline::test
