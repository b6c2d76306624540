#include "layer/service/capture_desk.h"

#include "base/log.h"
#include "base/os/clock.h"
#include "base/text.h"

namespace sightline::layer {
namespace {

constexpr std::string_view kTracingIsOff =
    "Tracing is off for this program; launch it again with tracing on.";

}  // namespace

CaptureDesk::CaptureDesk(const Settings& settings, DeviceList& devices, FrameGate& gate)
    : settings_(settings), session_(settings, devices, gate), flight_(settings, devices) {
  triggers_.set_triggers(settings.options.triggers);
}

Result<uint64_t> CaptureDesk::start(const wire::StartCapture& request) {
  if (settings_.options.tracing == Tracing::kOff) return Error{std::string(kTracingIsOff)};
  if (!request.path.empty() && !request.path.starts_with('/'))
    return Error{"The capture's path has to be absolute."};
  if (request.kind == wire::KIND_FLIGHT)
    return save_flight_now({FlightCause::kRequest, "It was asked for."}, request.path);
  collect_session_changes();
  if (const Status started = session_.start(request); !started) return started.error();
  return session_.status().number;
}

void CaptureDesk::press(KeyAction action) {
  constexpr wire::CaptureKind kKinds[] = {wire::KIND_TRACE, wire::KIND_FRAME, wire::KIND_STREAM,
                                          wire::KIND_FLIGHT};
  const wire::CaptureKind kind = kKinds[static_cast<size_t>(action)];
  if (settings_.options.tracing == Tracing::kOff) {
    add_change({wire::STATE_FAILED, kind, session_.take_number(), {}, std::string(kTracingIsOff)});
  } else if (kind == wire::KIND_FLIGHT || !session_.is_active()) {
    (void)start({.kind = kind});  // A failure shows in the status.
  } else if (kind == wire::KIND_STREAM && session_.status().kind == wire::KIND_STREAM) {
    (void)session_.stop();
  }
}

Result<uint64_t> CaptureDesk::save_flight_now(const FlightOccasion& occasion, const std::string& path) {
  collect_session_changes();
  wire::CaptureStatus status{.kind = wire::KIND_FLIGHT, .number = session_.take_number()};
  // A running capture's pool would fill up meanwhile.
  const auto saved = flight_.save(occasion, path, [&] { session_.work(); });
  if (saved) {
    status.state = wire::STATE_SAVED;
    status.path = saved->path;
    if (occasion.cause != FlightCause::kRequest) status.note = saved->note;
    announce_saved(settings_, status);
  } else {
    status.state = wire::STATE_FAILED;
    status.error = saved.error().message;
    log::error(status.error);
  }
  add_change(status);

  if (!saved) return saved.error();
  return status.number;
}

void CaptureDesk::add_frames(const std::vector<wire::FrameMetrics>& frames, bool are_last) {
  for (const TriggerWatch::Firing& firing : triggers_.add_frames(frames)) fire(firing, are_last);
  if (!are_last) return;
  for (const TriggerWatch::Firing& firing : triggers_.finish()) fire(firing, true);
}

void CaptureDesk::fire(const TriggerWatch::Firing& firing, bool is_ending) {
  collect_session_changes();
  // Where no capture can start, the flight recorder still has the event.
  if (firing.action == TriggerAction::kFlight || session_.is_active() || is_ending) {
    return conclude_trigger(firing.id, static_cast<bool>(save_flight_now(firing.occasion)));
  }
  running_trigger_ = firing.id;
  flight_.bring_up_to_date();
  session_.start_for_trigger(firing.action == TriggerAction::kTrace   ? Mode::kTrace
                             : firing.action == TriggerAction::kFrame ? Mode::kFrame
                                                                      : Mode::kStream,
                             firing.occasion);
}

void CaptureDesk::conclude_trigger(uint64_t id, bool saved) {
  if (triggers_.conclude(id, saved, os::monotonic_ns())) wishes_to_quit_ = true;
}

void CaptureDesk::save_device_loss() {
  FlightLog* log = flight_log();
  if (const auto device = log != nullptr ? log->take_device_loss() : std::nullopt) {
    (void)save_flight_now({FlightCause::kDeviceLoss, concat("The device ", *device, " was lost.")});
  }
}

std::optional<int64_t> CaptureDesk::work() {
  save_device_loss();
  const std::optional<int64_t> flight_due = flight_.work();
  const std::optional<int64_t> session_due = session_.work();
  return session_due ? session_due : flight_due;
}

void CaptureDesk::collect_session_changes() {
  for (const wire::CaptureStatus& status : session_.take_status_changes()) {
    add_change(status);
    if (running_trigger_ != 0 && (status.state == wire::STATE_SAVED || status.state == wire::STATE_FAILED)) {
      conclude_trigger(std::exchange(running_trigger_, 0), status.state == wire::STATE_SAVED);
    }
  }
}

void CaptureDesk::add_change(const wire::CaptureStatus& status) {
  latest_ = status;
  changes_.push_back(status);
}

std::vector<wire::CaptureStatus> CaptureDesk::take_status_changes() {
  collect_session_changes();
  return std::exchange(changes_, {});
}

}  // namespace sightline::layer
