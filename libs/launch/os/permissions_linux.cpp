#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "base/os/file.h"
#include "launch/os/permissions.h"

namespace sightline::os {

bool can_execute(const std::string& path) {
  return access(path.c_str(), X_OK) == 0;
}

bool runs_as_another_user(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return false;
  return ((status.st_mode & S_ISUID) != 0 && status.st_uid != getuid()) ||
         ((status.st_mode & S_ISGID) != 0 && status.st_gid != getgid());
}

int probe_file_creation(const std::string& directory) {
  std::string path = directory + "/.sightline-XXXXXX";
  const Handle probe(mkostemp(path.data(), O_CLOEXEC));
  if (!probe) return errno;
  remove_file(path);
  return 0;
}

bool has_gpu_device() {
  for (const std::string& name : list_directory("/dev/dri")) {
    if (name.starts_with("renderD")) return true;
  }
  return exists("/dev/nvidiactl") || exists("/dev/dxg");
}

}  // namespace sightline::os
