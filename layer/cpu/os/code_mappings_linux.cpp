#include <charconv>

#include "base/os/file.h"
#include "base/text.h"
#include "layer/cpu/os/code_mappings.h"

namespace sightline::os {

std::vector<CodeMapping> read_code_mappings() {
  std::vector<CodeMapping> mappings;
  // Unlike the process's, this thread's view outlasts the main thread.
  const Result<std::string> contents = read_file("/proc/thread-self/maps");
  if (!contents) return mappings;
  // START-END PERMISSIONS OFFSET DEVICE INODE PATH
  for (std::string_view line : split(*contents, '\n')) {
    const auto take = [&line](char separator) {
      const std::string_view field = line.substr(0, line.find(separator));
      line.remove_prefix(std::min(line.size(), field.size() + 1));
      return field;
    };
    const auto take_number = [&take](char separator, int base) {
      const std::string_view field = take(separator);
      uint64_t number = 0;
      std::from_chars(field.data(), field.data() + field.size(), number, base);
      return number;
    };
    CodeMapping mapping;
    mapping.start = take_number('-', 16);
    mapping.end = take_number(' ', 16);
    if (take(' ').find('x') == std::string_view::npos) continue;
    mapping.file_offset = take_number(' ', 16);
    take(' ');
    mapping.inode = take_number(' ', 10);
    mapping.path = trimmed(line);
    mappings.push_back(std::move(mapping));
  }
  return mappings;
}

}  // namespace sightline::os
