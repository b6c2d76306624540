#include "monitor/model/target_list.h"

#include <algorithm>
#include <tuple>

namespace sightline::monitor {
namespace {

constexpr int64_t kTargetSearchInterval = 200 * os::kMillisecond;

}  // namespace

void TargetList::poll(int64_t now, News& news) {
  if (now >= next_search_) {
    next_search_ = now + kTargetSearchInterval;
    connect_to_newcomers(now);
  }
  for (Target& target : targets_) {
    if (!target.is_alive()) continue;
    target.poll(now, news);
    // The next search then removes the socket that a killed process leaves.
    if (!target.is_alive() && !target.client().failure())
      known_sockets_.erase(std::string(os::file_name(target.id())));
  }
  update_selection();
  targets_.remove_if([this](const Target& target) { return !target.is_alive() && &target != selected_; });
}

void TargetList::connect_to_newcomers(int64_t now) {
  std::set<std::string> present;
  for (const std::string& name : os::list_directory(directory_)) {
    const std::optional<TargetAddress> address = parse_target_address(directory_, name);
    if (!address) continue;
    if (!known_sockets_.contains(name)) {
      auto client = TargetClient::connect(*address);
      if (!client) {
        if (os::LocalSocket::is_stale(address->socket_path)) os::remove_file(address->socket_path);
        continue;
      }
      targets_.emplace_back(std::move(*client), now);
    }
    present.insert(name);
  }
  known_sockets_ = std::move(present);
}

bool TargetList::is_preferred(const Target& target) const {
  return !preferred_token_.empty() && target.launch_token() == preferred_token_;
}

void TargetList::update_selection() {
  if (user_selected_ && selected_->is_alive()) return;
  user_selected_ = false;
  // Frames tell a game from its launcher, which may hold a Vulkan instance too.
  const auto rank = [this](const Target& target) {
    return std::tuple(target.is_alive(), is_preferred(target), target.metrics().has_frames(),
                      target.client().has_hello());
  };
  for (Target& target : targets_) {
    if (!target.is_alive() || !target.is_listed()) continue;
    if (selected_ == nullptr || rank(target) > rank(*selected_)) selected_ = &target;
  }
}

std::vector<Target*> TargetList::listed() {
  std::vector<Target*> listed;
  for (Target& target : targets_) {
    if (target.is_listed()) listed.push_back(&target);
  }
  return listed;
}

void TargetList::select(Target& target) {
  selected_ = &target;
  user_selected_ = true;
}

void TargetList::prefer_launch(std::string token) {
  preferred_token_ = std::move(token);
  user_selected_ = false;
  if (selected_ != nullptr && !selected_->is_alive() && !is_preferred(*selected_)) selected_ = nullptr;
}

std::vector<Target*> TargetList::alive_in_launch(const std::string& token) {
  std::vector<Target*> found = listed();
  std::erase_if(found,
                [&](const Target* target) { return !target->is_alive() || target->launch_token() != token; });
  return found;
}

}  // namespace sightline::monitor
