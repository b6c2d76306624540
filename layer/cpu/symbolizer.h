// Turns this process's addresses into the names of functions. It reads files, so it must not run on the
// program's threads or the service thread.
#pragma once

#include <map>
#include <memory>
#include <span>

#include "layer/cpu/os/code_mappings.h"
#include "layer/cpu/os/elf_symbols.h"

namespace sightline::layer {

struct CodeName {
  std::string function;
  std::string module;

  bool operator==(const CodeName&) const = default;
};

// The outermost caller first.
using NamedStack = std::vector<std::shared_ptr<const CodeName>>;

class Symbolizer {
 public:
  explicit Symbolizer(size_t most_symbols) : symbols_left_(most_symbols) {}

  // It replaces whatever was mapped there.
  void add_code(os::CodeMapping mapping);
  // The innermost address comes first. The result is never empty.
  NamedStack name_stack(std::span<const uint64_t> addresses);

 private:
  const os::CodeMapping* mapping_at(uint64_t address) const;
  void read_mappings();
  std::shared_ptr<const CodeName> name_at(uint64_t address);
  CodeName look_up(const os::CodeMapping& mapping, uint64_t address);

  // By start. They do not overlap.
  std::map<uint64_t, os::CodeMapping> mappings_;
  int64_t next_reading_ns_ = 0;
  // By inode and path.
  std::map<std::pair<uint64_t, std::string>, os::ElfSymbols> modules_;
  size_t symbols_left_;
  std::map<uint64_t, std::shared_ptr<const CodeName>> names_;
};

}  // namespace sightline::layer
