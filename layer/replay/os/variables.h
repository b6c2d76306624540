#pragma once

#include <string>

namespace sightline::os {

// Only for a variable that is set. Adding one could move the list under another thread's getenv.
void replace_variable(const char* name, const std::string& value);

}  // namespace sightline::os
