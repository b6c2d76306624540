// Follows the processes of one launch, and tells whether any of them used Vulkan. Nothing blocks.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "ipc/target_client.h"
#include "launch/os/directory_watch.h"

namespace sightline {

class LaunchWatcher {
 public:
  // Make it before the program starts.
  explicit LaunchWatcher(std::string token);

  // Call it on a timer or when one of descriptors() has input, and once more after the program has ended.
  // Returns the changes of the launch's captures.
  std::vector<pb::ipc::CaptureStatus> poll();
  std::vector<int> descriptors() const;

  // True only where that is certain: a process that left before it named its launch counts as ours.
  bool never_used_vulkan() const { return watch_ && pids_.empty(); }
  // Of the processes that have used Vulkan so far.
  const std::set<uint32_t>& pids() const { return pids_; }

  // Asks for the end of each running capture; poll() reports the outcome. False if none runs.
  bool stop_captures();

 private:
  void connect_to_newcomers();
  bool is_ours(const TargetClient& client) const;

  std::string token_;
  std::string directory_;
  os::DirectoryWatch watch_;
  std::set<std::string> known_names_;
  std::vector<TargetClient> clients_;
  std::set<uint32_t> pids_;
  std::set<std::string> asked_to_stop_;
};

}  // namespace sightline
