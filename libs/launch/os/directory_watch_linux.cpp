#include <sys/inotify.h>
#include <unistd.h>

#include "launch/os/directory_watch.h"

namespace sightline::os {

DirectoryWatch::DirectoryWatch(const std::string& directory)
    : handle_(inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {
  if (inotify_add_watch(handle_.get(), directory.c_str(), IN_MOVED_TO) < 0) handle_ = Handle();
}

std::vector<std::string> DirectoryWatch::take_arrivals() const {
  std::vector<std::string> names;
  alignas(inotify_event) char buffer[4096];
  for (;;) {
    const ssize_t size = read(handle_.get(), buffer, sizeof buffer);
    if (size <= 0) return names;
    for (const char* next = buffer; next < buffer + size;) {
      const auto* event = reinterpret_cast<const inotify_event*>(next);
      if (event->len != 0) names.emplace_back(event->name);
      next += sizeof(inotify_event) + event->len;
    }
  }
}

}  // namespace sightline::os
