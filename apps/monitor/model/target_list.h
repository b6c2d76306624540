// Every running target of this user, and the one that the window shows. Nothing blocks.
#pragma once

#include <list>
#include <set>

#include "monitor/model/target.h"

namespace sightline::monitor {

class TargetList {
 public:
  explicit TargetList(std::string runtime_directory) : directory_(std::move(runtime_directory)) {}

  void poll(int64_t now, News& news);

  // Oldest first. One that has ended stays while it is selected. The pointers hold until the next poll.
  std::vector<Target*> listed();
  Target* selected() { return selected_; }
  const Target* selected() const { return selected_; }
  // Holds until that target ends or another launch is preferred.
  void select(Target& target);
  // Selects from this launch's targets as they appear.
  void prefer_launch(std::string token);
  std::vector<Target*> alive_in_launch(const std::string& token);

 private:
  void connect_to_newcomers(int64_t now);
  void update_selection();
  bool is_preferred(const Target& target) const;

  std::string directory_;
  int64_t next_search_ = 0;
  // Includes those that we hung up on, so that each is reported once.
  std::set<std::string> known_sockets_;
  std::list<Target> targets_;
  Target* selected_ = nullptr;
  bool user_selected_ = false;
  std::string preferred_token_;
};

}  // namespace sightline::monitor
