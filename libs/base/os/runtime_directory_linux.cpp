#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "base/os/file.h"
#include "base/os/process.h"
#include "base/os/runtime_directory.h"
#include "base/text.h"

namespace sightline::os {
namespace {

Result<std::string> claim_private_directory(const std::string& path) {
  if (mkdir(path.c_str(), 0700) != 0 && errno != EEXIST) {
    return Error{concat("Cannot create ", path, ": ", describe_error(errno),
                        "; set SIGHTLINE_RUNTIME_DIR to a place that you can write to.")};
  }
  // lstat, so that another user cannot redirect us with a link.
  struct stat status {};
  if (lstat(path.c_str(), &status) != 0 || !S_ISDIR(status.st_mode) || status.st_uid != geteuid() ||
      (status.st_mode & 077) != 0) {
    return Error{concat(path,
                        " is not a directory that only you can enter; run chmod 700 on it, or set "
                        "SIGHTLINE_RUNTIME_DIR to a new one.")};
  }
  return path;
}

}  // namespace

Result<std::string> runtime_directory() {
  if (const std::string chosen = variable("SIGHTLINE_RUNTIME_DIR"); !chosen.empty()) {
    return claim_private_directory(absolute_path(chosen));
  }
  // /dev/shm comes first because it depends on no variable: a game and a monitor that were started in
  // different ways still meet.
  const std::string name = concat("/sightline-", geteuid());
  if (auto shared_memory = claim_private_directory("/dev/shm" + name)) return shared_memory;
  const std::string session = variable("XDG_RUNTIME_DIR");
  return claim_private_directory((session.empty() ? "/tmp" : session) + name);
}

}  // namespace sightline::os
