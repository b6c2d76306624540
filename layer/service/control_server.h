// The process's end of the socket. A client that stalls, floods or sends nonsense loses its own data or its
// connection, and never makes the service thread wait.
#pragma once

#include <functional>
#include <list>

#include "ipc/connection.h"
#include "ipc/protocol.wire.h"

namespace sightline::layer {

class ControlServer {
 public:
  static Result<ControlServer> listen();

  void add_descriptors(std::vector<int>& descriptors) const;
  // `greet` gives a new client's first events. `answer` gives the reply to a request, if it has one.
  void serve(const std::function<std::vector<wire::Event>()>& greet,
             const std::function<std::optional<wire::Reply>(const wire::Request&)>& answer);
  void broadcast(const wire::Event& event);
  bool has_subscribers() const;
  void publish(wire::Metrics metrics);

 private:
  struct Client {
    Connection connection;
    bool subscribed = false;
    uint64_t skipped_updates = 0;
  };

  explicit ControlServer(os::LocalListener listener) : listener_(std::move(listener)) {}

  os::LocalListener listener_;
  std::list<Client> clients_;
};

}  // namespace sightline::layer
