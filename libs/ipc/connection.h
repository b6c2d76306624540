// Messages over a local socket, each after its length as four little-endian bytes. Nothing blocks.
#pragma once

#include <string>
#include <vector>

#include "ipc/os/local_socket.h"

namespace sightline {

constexpr uint32_t kProtocolVersion = 1;
constexpr size_t kLargestMessage = size_t{1} << 20;
// A profiled process listens on PID-RANDOM.sock in the runtime directory.
constexpr std::string_view kSocketSuffix = ".sock";

class Connection {
 public:
  explicit Connection(os::LocalSocket socket) : socket_(std::move(socket)) {}

  int descriptor() const { return socket_.descriptor(); }
  // False once the peer has gone or has broken the framing.
  bool is_open() const { return open_; }
  void close() { open_ = false; }

  // What the socket does not take now waits for a later send or flush.
  void send(std::string_view message);
  void flush();
  size_t unsent_bytes() const { return unsent_.size(); }

  // The whole messages that have arrived. A call reads a bounded amount, so a flood cannot hold the caller.
  std::vector<std::string> receive();

 private:
  os::LocalSocket socket_;
  bool open_ = true;
  std::string unsent_;
  std::string received_;
};

}  // namespace sightline
