// One monitor for each user. The lock is the kernel's and ends with its process, so it is never stale.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "ipc/os/local_socket.h"

class QSocketNotifier;

namespace sightline::monitor {

class SingleInstance {
 public:
  enum class Role : uint8_t { kFirst, kRaisedTheFirst };

  SingleInstance();
  ~SingleInstance();

  // Takes a few seconds at most. It fails if the first monitor does not answer.
  Result<Role> claim();
  // `raise` is called for each later start.
  void on_later_start(std::function<void()> raise);

 private:
  std::optional<os::File> lock_;
  std::optional<os::LocalListener> listener_;
  std::unique_ptr<QSocketNotifier> notifier_;
};

}  // namespace sightline::monitor
