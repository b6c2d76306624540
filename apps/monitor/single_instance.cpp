#include "monitor/single_instance.h"

#include <QSocketNotifier>

#include "base/os/clock.h"
#include "base/os/runtime_directory.h"

namespace sightline::monitor {
namespace {

// The first monitor may itself be starting, on a busy machine.
constexpr int64_t kWaitForFirstMonitor = 10 * os::kSecond;

}  // namespace

SingleInstance::SingleInstance() = default;
SingleInstance::~SingleInstance() = default;

Result<SingleInstance::Role> SingleInstance::claim() {
  // Without the directory the monitor opens all the same, and says what is wrong with it.
  const auto directory = os::runtime_directory();
  if (!directory) return Role::kFirst;
  // Locking the directory itself leaves no file behind.
  auto lock = os::File::open(*directory, os::File::Access::kRead);
  if (!lock) return Role::kFirst;

  const std::string socket_path = *directory + "/monitor";
  const int64_t deadline = os::monotonic_ns() + kWaitForFirstMonitor;
  std::optional<os::LocalSocket> first;
  while (!lock->try_lock()) {
    if (!first) {
      if (auto connected = os::LocalSocket::connect(socket_path)) first.emplace(std::move(*connected));
    } else if (char answer = 0; !first->receive(&answer, 1)) {
      first.reset();
    } else if (answer != 0) {
      return Role::kRaisedTheFirst;
    }
    if (os::monotonic_ns() > deadline) {
      return Error{"Your other monitor does not answer; if it is stopped, let it continue or end it."};
    }
    os::sleep_ns(20 * os::kMillisecond);
  }
  lock_.emplace(std::move(*lock));
  if (auto listener = os::LocalListener::listen(socket_path)) listener_.emplace(std::move(*listener));
  return Role::kFirst;
}

void SingleInstance::on_later_start(std::function<void()> raise) {
  if (!listener_) return;
  notifier_ = std::make_unique<QSocketNotifier>(listener_->descriptor(), QSocketNotifier::Read);
  QObject::connect(notifier_.get(), &QSocketNotifier::activated, [this, raise = std::move(raise)] {
    if (const std::optional<os::LocalSocket> later = listener_->accept(); later && later->send("!")) raise();
  });
}

}  // namespace sightline::monitor
