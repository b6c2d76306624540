#include "support/virtual_display.h"

#include <csignal>
#include <stdexcept>

#include "base/os/process.h"
#include "base/text.h"

namespace sightline::test {

VirtualDisplay::VirtualDisplay(int width, int height, KeyRepeat repeat)
    : server_({{"Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0",
                concat(width, "x", height, "x24"), repeat == KeyRepeat::kOn ? "r" : "-r"},
               {{"PATH", os::variable("PATH")}}}) {
  const auto announced = [&] { return server_.out().ends_with('\n'); };
  if (!wait_until([&] { return announced() || !server_.is_running(); }) || !announced()) {
    throw std::runtime_error("Xvfb did not start: " + server_.err());
  }
  name_ = ":" + server_.out();
  name_.pop_back();
}

VirtualDisplay::~VirtualDisplay() {
  // Asked politely, it removes its socket.
  server_.send_signal(SIGTERM);
  static_cast<void>(wait_until([&] { return !server_.is_running(); }, 5 * os::kSecond));
}

}  // namespace sightline::test
