#include <cstdlib>

#include "layer/replay/os/variables.h"

namespace sightline::os {

void replace_variable(const char* name, const std::string& value) {
  if (std::getenv(name) != nullptr) setenv(name, value.c_str(), 1);
}

}  // namespace sightline::os
