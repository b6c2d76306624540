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

  // Those that have said who they are, oldest first. One that has ended stays while it is selected.
  std::vector<const Target*> listed() const;
  Target* selected() { return selected_; }
  const Target* selected() const { return selected_; }
  // Holds until that target ends or another launch is preferred.
  void select(const std::string& socket_path);
  // Selects from this launch's targets as they appear.
  void prefer_launch(std::string token);
  std::vector<const Target*> alive_in_preferred_launch() const;

 private:
  void connect_to_newcomers();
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
