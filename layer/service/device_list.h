#pragma once

#include <mutex>
#include <vector>

namespace sightline::layer {

struct Device;

// The live devices. None is destroyed while it is being visited.
class DeviceList {
 public:
  void add(Device& device) {
    const std::lock_guard lock(mutex_);
    devices_.push_back(&device);
  }
  void remove(Device& device) {
    const std::lock_guard lock(mutex_);
    std::erase(devices_, &device);
  }
  template <class Visit>
  void for_each(Visit visit) {
    const std::lock_guard lock(mutex_);
    for (Device* device : devices_) visit(*device);
  }

 private:
  std::mutex mutex_;
  std::vector<Device*> devices_;
};

}  // namespace sightline::layer
