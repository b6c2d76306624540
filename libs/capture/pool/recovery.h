#pragma once

#include <string>
#include <vector>

#include "base/result.h"
#include "capture/flight/saving.h"

namespace sightline {

struct Recovery {
  std::vector<std::string> completed_captures;
  // Of programs that crashed or were killed.
  std::vector<SavedFlight> flight_recordings;
  // What they concern is kept for another try.
  std::vector<Error> failures;
};

// Finishes the captures of programs that died, and saves their flight recorders, from what they left in the
// runtime directory.
Recovery recover_abandoned_captures();
Recovery recover_abandoned_captures(const std::string& directory);

}  // namespace sightline
