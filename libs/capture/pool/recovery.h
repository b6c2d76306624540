#pragma once

#include <string>
#include <vector>

#include "base/result.h"

namespace sightline {

struct Recovery {
  std::vector<std::string> completed_captures;
  // Their pools are kept for another try.
  std::vector<Error> failures;
};

// Finishes the captures of programs that died, from the pools that they left in the runtime directory.
Recovery recover_abandoned_captures();
Recovery recover_abandoned_captures(const std::string& directory);

}  // namespace sightline
