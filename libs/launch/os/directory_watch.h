#pragma once

#include <string>
#include <vector>

#include "base/os/file.h"

namespace sightline::os {

// Notices files that are renamed into a directory, however briefly they stay.
class DirectoryWatch {
 public:
  explicit DirectoryWatch(const std::string& directory);

  // False where the system grants no more watches.
  explicit operator bool() const { return static_cast<bool>(handle_); }
  int descriptor() const { return handle_.get(); }
  // The names that have appeared since the last call.
  std::vector<std::string> take_arrivals() const;

 private:
  Handle handle_;
};

}  // namespace sightline::os
