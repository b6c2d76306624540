#pragma once

#include <string>
#include <utility>
#include <vector>

namespace sightline::os {

// Names and values: the system, kernel, processor, memory and GPUs. Nothing identifies the user or the host.
std::vector<std::pair<std::string, std::string>> system_facts();

}  // namespace sightline::os
