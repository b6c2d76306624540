#include "launch/launch_watcher.h"

#include "base/os/runtime_directory.h"
#include "base/text.h"

namespace sightline {
namespace {

std::string runtime_directory_or_nothing() {
  const auto directory = os::runtime_directory();
  return directory ? *directory : std::string();
}

}  // namespace

LaunchWatcher::LaunchWatcher(std::string token)
    : token_(std::move(token)), directory_(runtime_directory_or_nothing()), watch_(directory_) {
  for (std::string& name : os::list_directory(directory_)) known_names_.insert(std::move(name));
}

void LaunchWatcher::connect_to_newcomers() {
  for (const std::string& name : watch_ ? watch_.take_arrivals() : os::list_directory(directory_)) {
    const std::optional<TargetAddress> address = parse_target_address(directory_, name);
    if (!address || (!watch_ && !known_names_.insert(name).second)) continue;
    pids_.insert(address->pid);
    if (auto client = TargetClient::connect(*address)) clients_.push_back(std::move(*client));
  }
}

bool LaunchWatcher::is_ours(const TargetClient& client) const {
  return client.hello().launch_token() == token_;
}

std::vector<pb::ipc::CaptureStatus> LaunchWatcher::poll() {
  connect_to_newcomers();
  std::vector<pb::ipc::CaptureStatus> changes;
  for (TargetClient& client : clients_) {
    for (const pb::ipc::Event& event : client.poll()) {
      if (event.has_capture() && is_ours(client)) changes.push_back(event.capture());
    }
  }
  std::erase_if(clients_, [&](const TargetClient& client) {
    const bool is_foreign = client.has_hello() && !is_ours(client);
    if (is_foreign) pids_.erase(client.address().pid);
    return is_foreign || !client.is_open();
  });
  return changes;
}

std::vector<int> LaunchWatcher::descriptors() const {
  std::vector<int> descriptors;
  if (watch_) descriptors.push_back(watch_.descriptor());
  for (const TargetClient& client : clients_) descriptors.push_back(client.descriptor());
  return descriptors;
}

bool LaunchWatcher::stop_captures() {
  bool any_runs = false;
  for (TargetClient& client : clients_) {
    if (!is_ours(client) || !client.is_capturing()) continue;
    any_runs = true;
    const std::string capture = concat(client.address().socket_path, "#", client.capture_status().number());
    if (asked_to_stop_.insert(capture).second) client.stop_capture();
  }
  return any_runs;
}

}  // namespace sightline
