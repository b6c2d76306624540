#pragma once

#include <mutex>
#include <vector>

#include "layer/gpu/live_events.h"

namespace sightline::layer {

struct Device;

// The live devices. None is destroyed while it is being visited.
class DeviceList {
 public:
  void add(Device& device) {
    const std::lock_guard lock(mutex_);
    devices_.push_back(&device);
  }
  // Its last frames still count for metrics and triggers.
  void remove(Device& device, LiveEvents last_events) {
    const std::lock_guard lock(mutex_);
    std::erase(devices_, &device);
    if (!last_events.marks.empty() && departed_.size() < kMostDeparted)
      departed_.push_back(std::move(last_events));
  }
  std::vector<LiveEvents> take_departed() {
    const std::lock_guard lock(mutex_);
    return std::exchange(departed_, {});
  }
  template <class Visit>
  void for_each(Visit visit) {
    const std::lock_guard lock(mutex_);
    for (Device* device : devices_) visit(*device);
  }

 private:
  static constexpr size_t kMostDeparted = 4;

  std::mutex mutex_;
  std::vector<Device*> devices_;
  std::vector<LiveEvents> departed_;
};

}  // namespace sightline::layer
