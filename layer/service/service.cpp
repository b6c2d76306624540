#include "layer/service/service.h"

#include "base/os/clock.h"
#include "base/os/process.h"
#include "base/text.h"
#include "layer/device.h"
#include "layer/failure.h"

namespace sightline::layer {
namespace {

constexpr int64_t kIdleInterval = os::kSecond;
constexpr int64_t kMetricsInterval = 50 * os::kMillisecond;
constexpr int64_t kLongestExitWait = 10 * os::kSecond;

constinit WarnOnce g_warn_of_socket;
constinit WarnOnce g_warn_of_thread;

}  // namespace

Service::Service(const Settings& settings, DeviceList& devices, CaptureSession& session, Hud& hud)
    : settings_(settings),
      devices_(devices),
      session_(session),
      hud_(hud),
      wakeup_(std::make_shared<os::Wakeup>()),
      hotkeys_(settings.options.output.empty(), settings.options.keys, wakeup_) {
  if (auto server = ControlServer::listen()) {
    server_.emplace(std::move(*server));
  } else {
    g_warn_of_socket(concat(server.error().message, " The monitor cannot see this program."));
  }
  if (auto thread = os::start_background_thread("sightline", [this] { run(); })) {
    thread_ = std::move(*thread);
  } else {
    g_warn_of_thread(concat(thread.error().message, " A capture will hold only what fits into memory."));
  }
}

Service::~Service() {
  if (finished_) return;
  order_ = Order::kPause;
  wake();
  if (thread_.joinable()) {
    thread_.join();
  } else {
    wind_up();
  }
}

bool Service::finish_for_exit() {
  order_ = Order::kExit;
  if (!thread_.joinable()) {
    wind_up();
    return true;
  }
  wake();
  const int64_t deadline = os::monotonic_ns() + kLongestExitWait;
  while (!finished_ && os::monotonic_ns() < deadline) os::sleep_ns(os::kMillisecond / 10);
  if (finished_) thread_.join();
  return !thread_.joinable();
}

void Service::run() {
  while (order_ == Order::kRun) {
    const bool worked = guarded([&] {
      const int64_t timeout = work();
      std::vector<int> descriptors{wakeup_->descriptor()};
      if (server_) server_->add_descriptors(descriptors);
      if (order_ == Order::kRun) os::wait_for_input(descriptors, timeout);
    });
    // A flooding client, or a descriptor that the program has closed under us, must not cost it a core.
    if (order_ == Order::kRun) os::sleep_ns(worked ? os::kMillisecond : kMetricsInterval);
  }
  wind_up();
}

void Service::wind_up() {
  guarded([&] {
    if (order_ == Order::kExit) {
      session_.save_at_exit();
    } else {
      session_.pause();
    }
    broadcast_changes();
  });
  g_hot.metrics_wanted = false;
  server_.reset();
  finished_ = true;
}

int64_t Service::work() {
  wakeup_->clear();
  act_on_keys();
  broadcast_changes();
  if (server_)
    server_->serve([&] { return greeting(); }, [&](const wire::Request& request) { return answer(request); });
  const int64_t session_due = session_.work().value_or(kIdleInterval);
  broadcast_changes();
  return std::min(session_due, publish_metrics());
}

void Service::act_on_keys() {
  for (const KeyAction action : hotkeys_.take_presses()) {
    if (action == KeyAction::kHud && hud_.mode() != HudMode::kOff)
      hud_.set_mode(static_cast<HudMode>((static_cast<int>(hud_.mode()) + 1) % 4));
    if (action == KeyAction::kHud || action == KeyAction::kFlight) continue;
    const Mode mode = action == KeyAction::kTrace   ? Mode::kTrace
                      : action == KeyAction::kFrame ? Mode::kFrame
                                                    : Mode::kStream;
    if (!session_.is_active()) {
      (void)session_.start({.kind = kind_of(mode)});  // The session reports its own failure.
    } else if (mode == Mode::kStream && session_.status().kind == wire::KIND_STREAM) {
      (void)session_.stop();
    }
  }
}

std::optional<wire::Reply> Service::answer(const wire::Request& request) {
  if (!request.start_capture && !request.stop_capture) return std::nullopt;
  const Status outcome = request.start_capture ? session_.start(*request.start_capture) : session_.stop();
  return wire::Reply{request.id, outcome ? "" : outcome.error().message, session_.status().number};
}

std::vector<wire::Event> Service::greeting() const {
  const Options& options = settings_.options;
  return {{.hello = wire::Hello{kProtocolVersion, os::process_id(), settings_.program, options.launch_token,
                                kind_of(options.mode), SIGHTLINE_VERSION}},
          {.target = target_},
          {.capture = session_.status()}};
}

void Service::broadcast_changes() {
  const std::vector<wire::CaptureStatus> changes = session_.take_status_changes();
  if (!server_) return;
  wire::TargetStatus target{.hotkey_note = hotkeys_.problem()};
  target.hotkeys_work = target.hotkey_note.empty();
  devices_.for_each([&](const Device& device) { target.devices.push_back(device.capabilities.name); });
  if (target.devices != target_.devices || target.hotkey_note != target_.hotkey_note) {
    target_ = target;
    server_->broadcast({.target = target});
  }
  for (const wire::CaptureStatus& status : changes) server_->broadcast({.capture = status});
}

int64_t Service::publish_metrics() {
  const bool wanted = hud_.mode() != HudMode::kOff || (server_ && server_->has_subscribers());
  if (wanted != metrics_.has_value()) {
    // What an earlier subscriber left behind has a gap after it.
    devices_.for_each([](Device& device) { device.timeline->take_live_events(); });
    g_hot.metrics_wanted = wanted;
    metrics_.reset();
    if (wanted) metrics_.emplace(settings_.options.delimiter);
  }
  if (!wanted) return kIdleInterval;
  const int64_t now = os::monotonic_ns();
  if (now >= next_metrics_ns_) {
    next_metrics_ns_ = now + kMetricsInterval;
    wire::Metrics metrics = metrics_->gather(devices_);
    hud_.update(metrics);
    if (server_ && (!metrics.frames.empty() || !metrics.passes.empty())) server_->publish(std::move(metrics));
  }
  return next_metrics_ns_ - now;
}

}  // namespace sightline::layer
