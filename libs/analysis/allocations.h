#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace sightline {

class Store;

struct NamedAllocation {
  // The program's own text.
  std::string name;
  // "memory", "buffer" or "image". A buffer or image lies within some memory, which may be listed too.
  std::string kind;
  // Of each.
  uint64_t bytes = 0;
  // How many with this name and size existed at once.
  uint64_t count = 1;
  uint32_t heap = 0;
};

// Those that existed at some time in the capture, the largest first. Empty if the program names none.
std::vector<NamedAllocation> largest_allocations(const Store& store, size_t limit = 10);

}  // namespace sightline
