#include "layer/service/control_server.h"

#include <algorithm>

#include "base/os/process.h"
#include "base/os/runtime_directory.h"
#include "base/text.h"

namespace sightline::layer {
namespace {

constexpr size_t kMostClients = 16;
// Keeps a message well under the protocol's limit.
constexpr size_t kMostFramesInMessage = 6000;
// Past the first, a client misses metrics. Past the second, it is not reading even its replies.
constexpr size_t kBacklogForMetrics = size_t{64} << 10;
constexpr size_t kLargestBacklog = kBacklogForMetrics + kLargestMessage;

}  // namespace

Result<ControlServer> ControlServer::listen() {
  const auto directory = os::runtime_directory();
  if (!directory) return directory.error();
  // A PID alone is not unique across containers.
  auto listener = os::LocalListener::listen(
      concat(*directory, "/", os::process_id(), "-", os::random_id(), kSocketSuffix));
  if (!listener) return listener.error();
  return ControlServer(std::move(*listener));
}

void ControlServer::add_descriptors(std::vector<int>& descriptors) const {
  descriptors.push_back(listener_.descriptor());
  for (const Client& client : clients_) descriptors.push_back(client.connection.descriptor());
}

void ControlServer::serve(const std::function<std::vector<wire::Event>()>& greet,
                          const std::function<std::optional<wire::Reply>(const wire::Request&)>& answer) {
  for (Client& client : clients_) {
    client.connection.flush();
    for (const std::string& message : client.connection.receive()) {
      wire::Request request;
      if (!wire::decode(message, request) || client.connection.unsent_bytes() > kLargestBacklog) {
        client.connection.close();
        break;
      }
      if (request.subscribe) client.subscribed = request.subscribe->metrics;
      if (const auto reply = answer(request))
        client.connection.send(wire::encode(wire::Event{.reply = reply}));
    }
  }
  clients_.remove_if([](const Client& client) {
    return !client.connection.is_open() || client.connection.unsent_bytes() > kLargestBacklog;
  });
  std::optional<os::LocalSocket> socket = listener_.accept();
  if (!socket || clients_.size() == kMostClients) return;
  Client& client = clients_.emplace_back(Client{Connection(std::move(*socket))});
  for (const wire::Event& event : greet()) client.connection.send(wire::encode(event));
}

void ControlServer::broadcast(const wire::Event& event) {
  const std::string message = wire::encode(event);
  for (Client& client : clients_) client.connection.send(message);
}

bool ControlServer::has_subscribers() const {
  return std::any_of(clients_.begin(), clients_.end(),
                     [](const Client& client) { return client.subscribed; });
}

void ControlServer::publish(wire::Metrics metrics) {
  if (metrics.frames.size() > kMostFramesInMessage) metrics.frames.resize(kMostFramesInMessage);
  wire::Event event{.metrics = std::move(metrics)};
  for (Client& client : clients_) {
    if (!client.subscribed) continue;
    if (client.connection.unsent_bytes() > kBacklogForMetrics) {
      ++client.skipped_updates;
      continue;
    }
    event.metrics->skipped_updates = std::exchange(client.skipped_updates, 0);
    client.connection.send(wire::encode(event));
  }
}

}  // namespace sightline::layer
