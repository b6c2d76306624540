// The layer's one working thread: it writes captures, answers clients, acts on keys and feeds the HUD. It
// exists while the program has an instance, so a program that has destroyed them all has none of our threads
// or descriptors.
#pragma once

#include <atomic>
#include <thread>

#include "layer/hud/hud.h"
#include "layer/keys/hotkeys.h"
#include "layer/service/capture_desk.h"
#include "layer/service/control_server.h"
#include "layer/service/live_metrics.h"
#include "layer/service/sampler.h"
#include "layer/service/status_line.h"

namespace sightline::layer {

class Service {
 public:
  // `live_options` are the launch's, as clients have changed them. They outlast a service.
  Service(const Settings& settings, Options& live_options, DeviceList& devices, CaptureDesk& desk, Hud& hud);
  // Pauses the session.
  ~Service();

  Hotkeys& hotkeys() { return hotkeys_; }
  bool is_running() const { return order_ == Order::kRun && thread_.joinable(); }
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
  Status configure(const wire::Configure& request);
  std::vector<wire::Event> greeting() const;
  wire::TargetStatus describe_target() const;
  void broadcast_changes();
  void follow_wish_for_metrics();
  void publish_metrics(bool are_last);
  void quit_if_wished();

  const Settings& settings_;
  Options& options_;
  DeviceList& devices_;
  CaptureDesk& desk_;
  Hud& hud_;
  std::shared_ptr<os::Wakeup> wakeup_;
  Hotkeys hotkeys_;
  std::vector<std::unique_ptr<Sampler>> samplers_;
  std::optional<ControlServer> server_;
  std::optional<LiveMetrics> metrics_;
  int64_t next_metrics_ns_ = 0;
  StatusLine status_line_;
  wire::TargetStatus target_;
  // When to stop waiting for a program that was asked to quit.
  std::optional<int64_t> kill_at_ns_;
  std::atomic<Order> order_{Order::kRun};
  std::atomic<bool> finished_{false};
  std::thread thread_;
};

}  // namespace sightline::layer
