// What the system lets this user do.
#pragma once

#include <string>

namespace sightline::os {

// For a directory: whether it can be entered.
bool can_execute(const std::string& path);
// Whether a set-uid or set-gid bit would give the program other rights than ours.
bool runs_as_another_user(const std::string& path);
// Makes and removes a file, since permissions alone do not tell. Returns 0 or the errno value.
int probe_file_creation(const std::string& directory);
// False where only a driver for the CPU can work.
bool has_gpu_device();

}  // namespace sightline::os
