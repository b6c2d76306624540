// The functions of one program or library. Files are read rather than mapped, so that one that is cut or
// rewritten meanwhile cannot crash the program, and nothing in them is trusted.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace sightline::os {

class ElfFile;

class ElfSymbols {
 public:
  struct Function {
    // As the file, and so addr2line, counts. Where even its beginning is unknown, the address asked for.
    uint64_t address = 0;
    // Demangled. Empty if it has no symbol.
    std::string name;
  };

  // Uses the first of .symtab, a debug file's .symtab, and .dynsym that has at most `most_symbols` functions.
  // A file with another inode has replaced the one that is running, and gives none.
  ElfSymbols(const std::string& path, uint64_t inode, const std::string& debug_directory,
             size_t most_symbols);

  size_t size() const { return symbols_.size(); }
  Function function_at(uint64_t file_offset) const;

 private:
  struct Segment {
    uint64_t file_offset;
    uint64_t size;
    uint64_t address;
  };
  // Names stay in the file.
  struct Symbol {
    uint32_t address;
    uint32_t size;
    uint32_t name;
  };
  struct Source {
    std::string path;
    uint64_t inode = 0;
    uint64_t offset = 0;
  };

  bool load_symbols(const ElfFile& file, uint32_t section_type, size_t most_symbols);
  std::optional<uint64_t> start_by_unwind_table(uint64_t address) const;

  std::vector<Segment> segments_;
  // Symbols count from here, so that they fit into 32 bits.
  uint64_t base_ = 0;
  std::vector<Symbol> symbols_;
  Source names_;
  Source unwind_table_;
  uint64_t unwind_table_address_ = 0;
};

}  // namespace sightline::os
