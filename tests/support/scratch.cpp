#include "support/scratch.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>

#include "base/os/file.h"
#include "base/text.h"

namespace sightline::test {

ScratchDirectory::ScratchDirectory() : path_("/tmp/sightline-test-XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr) throw std::runtime_error("Cannot create a directory in /tmp.");
}

ScratchDirectory::~ScratchDirectory() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string ScratchDirectory::file(std::string_view name) const {
  return concat(path_, "/", name);
}

std::string ScratchDirectory::write(std::string_view name, std::string_view content) const {
  std::string path = file(name);
  std::ofstream out(path, std::ios::binary);
  if (!(out << content).flush()) throw std::runtime_error("Cannot write " + path);
  return path;
}

std::string ScratchDirectory::write_script(std::string_view name, std::string_view shell_commands) const {
  std::string path = write(name, concat("#!/bin/sh\n", shell_commands, "\n"));
  std::filesystem::permissions(path, std::filesystem::perms::owner_all);
  return path;
}

std::string contents_of(const std::string& path) {
  const auto contents = os::read_file(path);
  return contents ? *contents : std::string();
}

std::vector<std::string> files_ending(const std::string& directory, std::string_view ending) {
  std::vector<std::string> paths;
  for (const std::string& name : os::list_directory(directory)) {
    if (name.ends_with(ending)) paths.push_back(concat(directory, "/", name));
  }
  std::sort(paths.begin(), paths.end());
  return paths;
}

}  // namespace sightline::test
