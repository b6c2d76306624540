#include <cxxabi.h>
#include <elf.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "base/os/file.h"
#include "base/text.h"
#include "layer/cpu/os/elf_symbols.h"

namespace sightline::os {

class ElfFile {
 public:
  // Any inode will do if it is 0. Overlay file systems change the upper half.
  ElfFile(const std::string& path, uint64_t inode) : file_(File::open(path, File::Access::kRead)) {
    is_usable_ = file_ && file_->is_regular() &&
                 (inode == 0 || static_cast<uint32_t>(file_->identity()) == static_cast<uint32_t>(inode));
    const auto header = read<ElfW(Ehdr)>(0, 1);
    is_usable_ = !header.empty() && std::memcmp(header[0].e_ident, ELFMAG, SELFMAG) == 0 &&
                 header[0].e_ident[EI_CLASS] == (sizeof(void*) == 8 ? ELFCLASS64 : ELFCLASS32);
    if (is_usable_) header_ = header[0];
  }

  const File& file() const { return *file_; }

  // As many as the file has.
  template <class T>
  std::vector<T> read(uint64_t offset, size_t count) const {
    if (!is_usable_ || offset > INT64_MAX / 2) return {};
    std::vector<T> items(count);
    const ssize_t bytes =
        pread(file_->descriptor(), items.data(), count * sizeof(T), static_cast<off_t>(offset));
    items.resize(bytes > 0 ? static_cast<size_t>(bytes) / sizeof(T) : 0);
    return items;
  }

  std::vector<ElfW(Phdr)> segments() const { return read<ElfW(Phdr)>(header_.e_phoff, header_.e_phnum); }
  std::vector<ElfW(Shdr)> sections() const { return read<ElfW(Shdr)>(header_.e_shoff, header_.e_shnum); }

  // In hexadecimal. Empty if it has none.
  std::string build_id() const {
    constexpr size_t kLongestId = 64;
    for (const ElfW(Shdr) & section : sections()) {
      if (section.sh_type != SHT_NOTE) continue;
      const auto note = read<ElfW(Nhdr)>(section.sh_offset, 1);
      if (note.empty() || note[0].n_type != NT_GNU_BUILD_ID || note[0].n_namesz != sizeof ELF_NOTE_GNU ||
          note[0].n_descsz > kLongestId) {
        continue;
      }
      std::string id;
      for (const uint8_t byte :
           read<uint8_t>(section.sh_offset + sizeof note[0] + sizeof ELF_NOTE_GNU, note[0].n_descsz)) {
        id += {"0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 0xF]};
      }
      return id;
    }
    return {};
  }

 private:
  Result<File> file_;
  bool is_usable_ = false;
  ElfW(Ehdr) header_{};
};

namespace {

// The demangler's time and stack grow with it.
constexpr size_t kLongestMangledName = 1024;
constexpr size_t kSymbolsPerRead = 4096;
// So that a damaged size cannot keep us reading a huge file.
constexpr uint64_t kMostSymbolEntries = 16 << 20;

std::string demangled(std::string symbol) {
  // As in "memcpy@@GLIBC_2.14".
  symbol.resize(std::min(symbol.size(), symbol.find('@')));
  if (!symbol.starts_with("_Z")) return symbol;
  char* readable = abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr);
  std::string name = readable != nullptr ? readable : symbol;
  std::free(readable);
  return name;
}

}  // namespace

ElfSymbols::ElfSymbols(const std::string& path, uint64_t inode, const std::string& debug_directory,
                       size_t most_symbols) {
  const ElfFile file(path, inode);
  for (const ElfW(Phdr) & segment : file.segments()) {
    if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X) != 0) {
      segments_.push_back({segment.p_offset, segment.p_filesz, segment.p_vaddr});
    } else if (segment.p_type == PT_GNU_EH_FRAME) {
      unwind_table_ = {path, inode, segment.p_offset};
      unwind_table_address_ = segment.p_vaddr;
    }
  }
  if (segments_.empty()) return;
  base_ = segments_.front().address;
  if (load_symbols(file, SHT_SYMTAB, most_symbols)) return;
  if (const std::string id = file.build_id(); id.size() > 2) {
    for (const std::string& candidate :
         {concat(debug_directory, "/.build-id/", id.substr(0, 2), "/", id.substr(2), ".debug"),
          path + ".debug"}) {
      const ElfFile debug_file(candidate, 0);
      if (debug_file.build_id() == id && load_symbols(debug_file, SHT_SYMTAB, most_symbols)) return;
    }
  }
  load_symbols(file, SHT_DYNSYM, most_symbols);
}

bool ElfSymbols::load_symbols(const ElfFile& file, uint32_t section_type, size_t most_symbols) {
  const std::vector<ElfW(Shdr)> sections = file.sections();
  const auto table = std::find_if(sections.begin(), sections.end(), [&](const ElfW(Shdr) & section) {
    return section.sh_type == section_type;
  });
  if (table == sections.end() || table->sh_link >= sections.size()) return false;
  const ElfW(Shdr)& names = sections[table->sh_link];
  const uint64_t count = std::min<uint64_t>(table->sh_size / sizeof(ElfW(Sym)), kMostSymbolEntries);
  std::vector<Symbol> found;
  for (uint64_t first = 0; first < count; first += kSymbolsPerRead) {
    const auto entries = file.read<ElfW(Sym)>(table->sh_offset + first * sizeof(ElfW(Sym)),
                                              std::min<uint64_t>(kSymbolsPerRead, count - first));
    if (entries.empty()) break;
    for (const ElfW(Sym) & entry : entries) {
      const int type = ELF64_ST_TYPE(entry.st_info);
      if ((type != STT_FUNC && type != STT_GNU_IFUNC) || entry.st_shndx == SHN_UNDEF || entry.st_size == 0 ||
          entry.st_size > UINT32_MAX || entry.st_value - base_ > UINT32_MAX ||
          entry.st_name >= names.sh_size) {
        continue;
      }
      if (found.size() == most_symbols) return false;
      found.push_back({static_cast<uint32_t>(entry.st_value - base_), static_cast<uint32_t>(entry.st_size),
                       entry.st_name});
    }
  }
  if (found.empty()) return false;
  // Of several names for one function the last is used, and the public ones come last.
  std::stable_sort(found.begin(), found.end(),
                   [](const Symbol& a, const Symbol& b) { return a.address < b.address; });
  found.shrink_to_fit();
  symbols_ = std::move(found);
  names_ = {file.file().path(), file.file().identity(), names.sh_offset};
  return true;
}

// A stripped file still lists where its functions begin, for exceptions. Without that, each instruction would
// count as a function of its own.
std::optional<uint64_t> ElfSymbols::start_by_unwind_table(uint64_t address) const {
  struct Header {
    uint8_t version_and_encodings[4];
    int32_t frames;
    uint32_t count;
  };
  struct Entry {
    int32_t function;
    int32_t frame;
  };
  // What every linker writes: a 32-bit count, and entries relative to the table.
  constexpr uint8_t kUsualForm[] = {1, 0x1B, 0x03, 0x3B};
  const ElfFile file(unwind_table_.path, unwind_table_.inode);
  const auto header = file.read<Header>(unwind_table_.offset, 1);
  if (header.empty() || std::memcmp(header[0].version_and_encodings, kUsualForm, sizeof kUsualForm) != 0)
    return std::nullopt;
  std::optional<uint64_t> start;
  for (uint64_t low = 0, high = header[0].count; low < high;) {
    const uint64_t middle = (low + high) / 2;
    const auto entry = file.read<Entry>(unwind_table_.offset + sizeof(Header) + middle * sizeof(Entry), 1);
    if (entry.empty()) return std::nullopt;
    const uint64_t function = unwind_table_address_ + static_cast<uint64_t>(int64_t{entry[0].function});
    if (function <= address) {
      start = function;
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return start;
}

ElfSymbols::Function ElfSymbols::function_at(uint64_t file_offset) const {
  const auto segment = std::find_if(segments_.begin(), segments_.end(), [&](const Segment& candidate) {
    return file_offset - candidate.file_offset < candidate.size;
  });
  if (segment == segments_.end()) return {file_offset, {}};
  const uint64_t address = file_offset - segment->file_offset + segment->address;
  const auto after = std::partition_point(symbols_.begin(), symbols_.end(), [&](const Symbol& symbol) {
    return base_ + symbol.address <= address;
  });
  if (after == symbols_.begin() || address - base_ - std::prev(after)->address >= std::prev(after)->size)
    return {start_by_unwind_table(address).value_or(address), {}};
  const Symbol& symbol = *std::prev(after);
  const auto letters =
      ElfFile(names_.path, names_.inode).read<char>(names_.offset + symbol.name, kLongestMangledName);
  return {base_ + symbol.address,
          demangled({letters.begin(), std::find(letters.begin(), letters.end(), '\0')})};
}

}  // namespace sightline::os
