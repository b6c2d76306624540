// What the layer has once in a process. Made by the first vkCreateInstance or task, and never destroyed; a
// forked child gets a new one in the same way.
//
// Locks are taken in this order: the runtime's, the device list's, a device's, the gate's, the recorder's or
// the flight log's.
#pragma once

#include <mutex>

#include "layer/service/service.h"

namespace sightline::layer {

class Runtime {
 public:
  // Each instance and device holds the runtime until its release().
  static Runtime& acquire(const char* application_name);
  static Runtime& acquire_for_tasks();
  void release() noexcept;
  // False in a forked child, for the parent's.
  bool is_current() const;

  void add_device(Device& device);
  void remove_device(Device& device);
  FrameGate& frame_gate() { return gate_; }
  const Options& options() const { return settings_.options; }
  Hud& hud() { return hud_; }
  // For a holder.
  Hotkeys& hotkeys() { return service_->hotkeys(); }
  void wake_service() { service_->wake(); }
  bool is_serving() const { return service_->is_running(); }

 private:
  explicit Runtime(Settings settings);
  static Runtime& hold(const char* application_name, bool for_vulkan);
  void explain_missing_vulkan();
  static void on_exit();
  static void on_fork();

  const Settings settings_;
  DeviceList devices_;
  FrameGate gate_;
  Options live_options_;
  CaptureDesk desk_;
  Hud hud_;

  std::timed_mutex mutex_;
  size_t holders_ = 0;
  bool started_ = false;
  bool exiting_ = false;
  // Or the capture says that it has not.
  bool has_used_vulkan_ = false;
  // The service thread did not end at exit, and may still be using the session.
  bool stuck_ = false;
  std::optional<Service> service_;
};

}  // namespace sightline::layer
