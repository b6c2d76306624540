#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace sightline::os {

// Executable memory of this process.
struct CodeMapping {
  uint64_t start = 0;
  uint64_t end = 0;
  uint64_t file_offset = 0;
  // 0 unless it maps a file.
  uint64_t inode = 0;
  std::string path;
};

// Not through the dynamic linker, whose lock the program may hold while it waits for our threads to end.
std::vector<CodeMapping> read_code_mappings();

}  // namespace sightline::os
