// Open tasks that need not nest, and that any thread may end: ITT's overlapped tasks, regions, events and
// frames.
#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <unordered_map>

#include "layer/tasks/open_task.h"

namespace sightline::layer {

struct OverlapKey {
  enum class Api : uint8_t { kTask, kRegion, kEvent, kFrame };

  TaskDomain* domain;
  itt::Id id;
  Api api;

  bool operator==(const OverlapKey&) const = default;
};

class OverlappedTasks {
 public:
  // Numbers the task if it is a frame, and drops it if one with its key is open. False if too many are open.
  bool add(const OverlapKey& key, const OpenTask& task);
  std::optional<OpenTask> take(const OverlapKey& key);
  // Visits none if another thread keeps the lock.
  void for_each(const std::function<void(OpenTask&)>& visit);

 private:
  struct Hash {
    size_t operator()(const OverlapKey& key) const;
  };

  std::timed_mutex mutex_;
  std::unordered_map<OverlapKey, OpenTask, Hash> tasks_;
};

}  // namespace sightline::layer
