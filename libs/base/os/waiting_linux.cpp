#include <poll.h>
#include <sys/eventfd.h>

#include <vector>

#include "base/os/clock.h"
#include "base/os/waiting.h"

namespace sightline::os {

bool wait_for_input(std::span<const int> descriptors, int64_t timeout_ns) {
  std::vector<pollfd> watched;
  for (const int descriptor : descriptors) watched.push_back({descriptor, POLLIN, 0});
  const timespec timeout{static_cast<time_t>(timeout_ns / kSecond), static_cast<long>(timeout_ns % kSecond)};
  return ppoll(watched.data(), watched.size(), timeout_ns < 0 ? nullptr : &timeout, nullptr) != 0;
}

Wakeup::Wakeup() : handle_(Handle::closed_on_fork(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK))) {}

void Wakeup::signal() const {
  eventfd_write(descriptor(), 1);
}

void Wakeup::clear() const {
  eventfd_t ignored = 0;
  eventfd_read(descriptor(), &ignored);
}

}  // namespace sightline::os
