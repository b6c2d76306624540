#include "capture/load.h"

#include <new>

#include "base/os/file.h"
#include "base/text.h"
#include "capture/format/chunk.h"
#include "capture/format/sltrace_reader.h"
#include "capture/store/store_builder.h"

namespace sightline {

Result<Store> load_capture(const std::string& path, Progress& progress) {
  const auto refuse = [&](std::string_view reason) {
    return Error{concat("Cannot open ", path, ": ", reason, ".")};
  };
  const auto file = os::File::open(path, os::File::Access::kRead);
  if (!file) return file.error();
  if (os::is_directory(path)) return refuse("it is a directory, not a capture");
  if (!file->is_regular()) return refuse("it is a pipe or a device; save it to a file first");
  if (file->size() == 0) return refuse("the file is empty");
  const auto mapping = os::Mapping::read_only(*file);
  if (!mapping) return mapping.error();
  if (!starts_like_sltrace(mapping->bytes())) {
    return refuse(
        "it is not a Sightline capture; make one with \"sightline record -o FILE.sltrace -- PROGRAM\"");
  }
  try {
    StoreBuilder builder;
    if (const Status read = read_sltrace(mapping->bytes(), builder, progress); !read) {
      return refuse(read.error().message);
    }
    return std::move(builder).finish();
  } catch (const std::bad_alloc&) {
    return refuse("it does not fit into this machine's memory");
  }
}

Result<Store> load_capture(const std::string& path) {
  Progress unwatched;
  return load_capture(path, unwatched);
}

}  // namespace sightline
