// What can be known to be wrong before a launch. Each error is one sentence with the cause and the mend.
#pragma once

#include <string>

#include "base/result.h"

namespace sightline {

// The program's absolute path, if it can be started and can wear the layer.
Result<std::string> check_program(const std::string& program);

// Such a program needs Wine, and no permission to be executed.
bool is_windows_program(const std::string& path);

// An empty one stands for our own.
Status check_working_directory(const std::string& directory);

// Creates it if it is missing.
Status prepare_capture_directory(const std::string& directory);

}  // namespace sightline
