// The layer's one working thread: it writes captures, answers clients and acts on keys. It exists while the
// program has an instance, so a program that has destroyed them all has none of our threads or descriptors.
#pragma once

#include <atomic>
#include <thread>

#include "layer/hud/hud.h"
#include "layer/keys/hotkeys.h"
#include "layer/service/capture_session.h"
#include "layer/service/control_server.h"

#include "layer/service/live_metrics.h"

namespace sightline::layer {

class Service {
 public:
  Service(const Settings& settings, DeviceList& devices, CaptureSession& session, Hud& hud);
  // Pauses the session.
  ~Service();

  Hotkeys& hotkeys() { return hotkeys_; }
  void wake() const { wakeup_->signal(); }
  // Has the thread save the capture and end. False if it did not in time, as when exit() is called by a
  // signal handler that interrupted one of our hooks.
  bool finish_for_exit();

 private:
  enum class Order : uint8_t { kRun, kPause, kExit };

  void run();
  int64_t work();
  void wind_up();
  void act_on_keys();
  std::optional<wire::Reply> answer(const wire::Request& request);
  std::vector<wire::Event> greeting() const;
  void broadcast_changes();
  int64_t publish_metrics();

  const Settings& settings_;
  DeviceList& devices_;
  CaptureSession& session_;
  Hud& hud_;
  std::shared_ptr<os::Wakeup> wakeup_;
  Hotkeys hotkeys_;
  std::optional<ControlServer> server_;
  std::optional<LiveMetrics> metrics_;
  int64_t next_metrics_ns_ = 0;
  wire::TargetStatus target_;
  std::atomic<Order> order_{Order::kRun};
  std::atomic<bool> finished_{false};
  std::thread thread_;
};

}  // namespace sightline::layer
