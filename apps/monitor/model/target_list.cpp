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
    connect_to_newcomers();
  }
  for (Target& target : targets_) target.poll(now, news);
  update_selection();
  targets_.remove_if([this](const Target& target) { return !target.is_alive() && &target != selected_; });
}

void TargetList::connect_to_newcomers() {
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
      targets_.emplace_back(std::move(*client));
    }
    present.insert(name);
  }
  known_sockets_ = std::move(present);
}

bool TargetList::is_preferred(const Target& target) const {
  return !preferred_token_.empty() && target.client().hello().launch_token() == preferred_token_;
}

void TargetList::update_selection() {
  if (user_selected_ && selected_->is_alive()) return;
  user_selected_ = false;
  // Frames tell a game from its launcher, which may hold a Vulkan instance too.
  const auto rank = [this](const Target& target) {
    return std::tuple(target.is_alive(), is_preferred(target), target.metrics().has_frames());
  };
  for (Target& target : targets_) {
    if (!target.is_alive() || !target.client().has_hello()) continue;
    if (selected_ == nullptr || rank(target) > rank(*selected_)) selected_ = &target;
  }
}

std::vector<const Target*> TargetList::listed() const {
  std::vector<const Target*> listed;
  for (const Target& target : targets_) {
    if (target.client().has_hello()) listed.push_back(&target);
  }
  return listed;
}

void TargetList::select(const std::string& socket_path) {
  for (Target& target : targets_) {
    if (target.client().address().socket_path != socket_path) continue;
    selected_ = &target;
    user_selected_ = true;
  }
}

void TargetList::prefer_launch(std::string token) {
  preferred_token_ = std::move(token);
  user_selected_ = false;
  if (selected_ != nullptr && !selected_->is_alive()) selected_ = nullptr;
}

std::vector<const Target*> TargetList::alive_in_preferred_launch() const {
  std::vector<const Target*> found = listed();
  std::erase_if(found,
                [this](const Target* target) { return !target->is_alive() || !is_preferred(*target); });
  return found;
}

}  // namespace sightline::monitor
