// What the system tells about other processes. None of it needs their help.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace sightline::os {

struct ProcessFacts {
  uint32_t pid = 0;
  std::string name;
  // By a signal, or by its tracer.
  bool is_stopped = false;
  // It has been killed or has called exit, and the system is taking it down.
  bool is_dying = false;
  // The debugger's PID, or 0.
  uint32_t tracer = 0;
  bool is_32_bit = false;
  // Through a set-uid or set-gid bit.
  bool has_raised_rights = false;
  // As it was started. This and the libraries are empty for another user's process.
  std::vector<std::string> environment;
  std::set<std::string> libraries;

  // Whatever the directory and the version after ".so".
  bool has_loaded(std::string_view library) const;
};

// Nothing for a process that has ended.
std::optional<ProcessFacts> read_process_facts(uint32_t pid);

// False for one that has ended, even if nobody has collected it yet. Until then it may hold its files.
bool is_alive(uint32_t pid);
// Parents come before their children.
std::vector<uint32_t> live_descendants(uint32_t ancestor);

// Whether the file is a program for a 32-bit processor.
bool is_32_bit_program(const std::string& path);
// Up to 256 bytes, as many as the kernel looks at. Empty for a file that cannot be read.
std::string read_head(const std::string& path);
// The value in a line such as "Key: value" or "KEY=value".
std::string_view field_of(std::string_view text, std::string_view key);

}  // namespace sightline::os
