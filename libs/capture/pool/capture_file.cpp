#include "capture/pool/capture_file.h"

#include "base/os/clock.h"
#include "base/os/process.h"
#include "base/text.h"

namespace sightline {
namespace {

constexpr int kMostAttempts = 1000;

std::string with_suffix(const std::string& path, std::string_view suffix) {
  const size_t dot = os::file_name(path).find_last_of('.');
  const size_t place =
      dot == std::string::npos || dot == 0 ? path.size() : path.size() - os::file_name(path).size() + dot;
  return concat(path.substr(0, place), suffix, path.substr(place));
}

}  // namespace

Result<os::File> claim_capture_file(const std::string& path, bool replace_old) {
  for (int attempt = 0; attempt < kMostAttempts; ++attempt) {
    const std::string suffix = attempt == 0   ? ""
                               : attempt == 1 ? concat(".", os::process_id())
                                              : concat(".", os::process_id(), "-", attempt);
    auto file = os::File::open(with_suffix(path, suffix), os::File::Access::kUpdateOrCreate);
    if (!file) return file;
    if (!file->try_lock() || (file->size() != 0 && (attempt != 0 || !replace_old))) continue;
    if (const Status emptied = file->truncate(0); !emptied) return emptied.error();
    return file;
  }
  return Error{concat("Cannot write ", path, ": it and all its variants are taken; choose another name.")};
}

Result<os::File> create_capture_file(const std::string& prefix, std::string_view suffix) {
  const std::string directory = prefix.substr(0, prefix.size() - os::file_name(prefix).size());
  if (const Status made = os::make_directories(directory); !made) return made.error();
  const std::string stem = concat(prefix, os::time_for_file_name(), suffix);
  std::string path = stem + ".sltrace";
  for (int number = 2; number < kMostAttempts && os::exists(path); ++number)
    path = concat(stem, "_", number, ".sltrace");
  return claim_capture_file(path, false);
}

}  // namespace sightline
