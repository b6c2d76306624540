#include "ipc/connection.h"

#include <cstring>

namespace sightline {

void Connection::send(std::string_view message) {
  const auto length = static_cast<uint32_t>(message.size());
  unsent_.append(reinterpret_cast<const char*>(&length), sizeof length).append(message);
  flush();
}

void Connection::flush() {
  // A failed send does not close: what the peer said before it left is still to be received.
  unsent_.erase(0, socket_.send(unsent_).value_or(unsent_.size()));
}

std::vector<std::string> Connection::receive() {
  char buffer[16384];
  for (int reads = 0; open_ && reads < 16; ++reads) {
    const std::optional<size_t> count = socket_.receive(buffer, sizeof buffer);
    open_ = count.has_value();
    if (count.value_or(0) == 0) break;
    received_.append(buffer, *count);
  }
  std::vector<std::string> messages;
  std::string_view rest = received_;
  for (uint32_t length = 0; rest.size() >= sizeof length;) {
    std::memcpy(&length, rest.data(), sizeof length);
    if (length > kLargestMessage) open_ = false;
    if (length > kLargestMessage || rest.size() - sizeof length < length) break;
    messages.emplace_back(rest.substr(sizeof length, length));
    rest.remove_prefix(sizeof length + length);
  }
  received_.erase(0, received_.size() - rest.size());
  return messages;
}

}  // namespace sightline
