#pragma once

#include <string>
#include <vector>

#include "base/result.h"

namespace sightline::monitor {

// What happened during one poll, as opposed to the state that it left.
struct News {
  std::vector<Error> errors;
  std::vector<std::string> saved_captures;
  bool program_started = false;
  std::string program_output;
  // It may have left a capture to recover.
  bool process_ended = false;
};

}  // namespace sightline::monitor
