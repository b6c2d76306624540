#pragma once

#include <string>

namespace sightline::os {

// The exported symbol at the address, else its module and offset, such as "game+0x1a2b".
std::string function_name_at(const void* address);

}  // namespace sightline::os
