// Finds the processes that wear the layer, by their sockets in the runtime directory.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/result.h"

namespace sightline {

struct TargetAddress {
  std::string socket_path;
  // As the process sees itself, so not unique across containers. The path is.
  uint32_t pid = 0;
};

// Nothing unless the name is that of a target's socket.
std::optional<TargetAddress> parse_target_address(const std::string& directory, const std::string& name);

// Sorted by PID. Removes the sockets of processes that have died, which takes a short connection to each.
std::vector<TargetAddress> find_targets(const std::string& directory);
Result<std::vector<TargetAddress>> find_targets();

}  // namespace sightline
