#pragma once

#include <string>

#include "base/os/file.h"

namespace sightline::os {

// Written beside its destination and moved there when complete, so that a failure leaves the old file alone.
class ReplacementFile {
 public:
  static Result<ReplacementFile> create(const std::string& path);
  ReplacementFile(ReplacementFile&& other) noexcept
      : path_(std::move(other.path_)),
        file_(std::move(other.file_)),
        size_(other.size_),
        unfinished_(std::exchange(other.unfinished_, false)) {}
  ~ReplacementFile();

  Status append(std::string_view bytes);
  // For a library that writes by path.
  const std::string& temporary_path() const { return file_.path(); }
  Status commit();

 private:
  ReplacementFile(std::string path, File file) : path_(std::move(path)), file_(std::move(file)) {}

  std::string path_;
  File file_;
  uint64_t size_ = 0;
  bool unfinished_ = true;
};

// Why a new regular file could not take this path, if so.
Status check_replaceable(const std::string& path);
Status rename_file(const std::string& from, const std::string& to);

}  // namespace sightline::os
