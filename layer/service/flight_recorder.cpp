#include "layer/service/flight_recorder.h"

#include "base/os/runtime_directory.h"
#include "base/text.h"
#include "capture/pool/capture_file.h"
#include "layer/device.h"
#include "layer/failure.h"
#include "layer/service/stream_start.h"

namespace sightline::layer {
namespace {

constexpr int64_t kFlightUpdateInterval = os::kSecond;
// Its launcher, if it still has one, gets there first and tells the user.
constexpr int64_t kLeastForgottenAge = 30 * os::kSecond;

constinit WarnOnce g_warn_of_flight_memory;

}  // namespace

void FlightRecorder::start() {
  const std::lock_guard lock(mutex_);
  const Options& options = settings_.options;
  if (!keeps_flight_recorder(options) || dismissed_) return;
  if (!log_) {
    const auto directory = os::runtime_directory();
    auto ring = FlightRing::create(directory ? *directory : "", memory_shares(options).flight);
    if (!ring) return g_warn_of_flight_memory(concat(ring.error().message, " The flight recorder is off."));
    if (!(*ring)->survives_crash()) {
      g_warn_of_flight_memory(
          "The runtime directory has no room, so a crash will not save the flight recorder.");
    }
    FlightHeader& header = (*ring)->header();
    header.reach_ns = static_cast<int64_t>(options.flight_seconds) * os::kSecond;
    header.launch_token.store(options.launch_token);
    header.path_prefix.store(capture_path_prefix(settings_));
    header.functions.store(meta::encode(describe_functions()));
    meta::Start start = describe_start(settings_, "flight", Detail::kPass);
    stamp_start(start);
    g_flight_log = &log_.emplace(std::move(*ring), std::move(start));
  }
  log_->ring().header().save_on_death = 1;
}

void FlightRecorder::dismiss() {
  const std::lock_guard lock(mutex_);
  dismissed_ = true;
  if (log_) log_->ring().remove_file();
}

void FlightRecorder::stop() {
  const std::lock_guard lock(mutex_);
  g_flight_log = nullptr;
  if (log_) log_->ring().remove_file();
  log_.reset();
}

std::optional<int64_t> FlightRecorder::work() {
  if (flight_log() == nullptr) return std::nullopt;
  const int64_t now = os::monotonic_ns();
  if (now >= next_update_ns_) {
    next_update_ns_ = now + kFlightUpdateInterval;
    bring_up_to_date();
  }
  return next_update_ns_ - now;
}

void FlightRecorder::bring_up_to_date() {
  devices_.for_each([](Device& device) {
    device.timeline->collect();
    device.timeline->record_calibration();
  });
  if (FlightLog* log = flight_log()) log->add_clock_sample();
}

Result<FlightRecorder::Saved> FlightRecorder::save(const FlightOccasion& occasion, const std::string& path,
                                                   const std::function<void()>& between_blocks) {
  if (!keeps_flight_recorder(settings_.options)) {
    return Error{settings_.options.output.empty()
                     ? "The flight recorder is off; launch the program with --flight-seconds 10."
                     : "There is no flight recorder while a program is recorded into one file."};
  }
  const FlightLog* log = flight_log();
  if (log == nullptr)
    return Error{"The flight recorder is empty, because the program has no Vulkan device yet."};
  bring_up_to_date();
  auto file = path.empty() ? create_capture_file(capture_path_prefix(settings_), name_suffix(occasion.cause))
                           : claim_capture_file(path, false);
  if (!file) return file.error();
  const auto note = save_flight(log->ring(), *file, occasion, between_blocks);
  if (!note) return note.error();
  // Most programs abort after a device loss, and this file already tells of it.
  if (occasion.cause == FlightCause::kDeviceLoss) {
    const std::lock_guard lock(mutex_);
    bool goes_on = false;
    devices_.for_each([&](const Device& device) { goes_on = goes_on || !device.timeline->is_lost(); });
    log->ring().header().save_on_death = goes_on ? 1 : 0;
  }
  return Saved{file->path(), *note};
}

void recover_forgotten_flights() {
  const auto directory = os::runtime_directory();
  if (!directory) return;
  std::vector<SavedFlight> saved;
  // A failure is for the next Sightline tool to report.
  for (const std::string& path : files_with_suffix(*directory, kFlightSuffix))
    (void)recover_flight(path, kLeastForgottenAge, saved);
  for (const SavedFlight& flight : saved)
    log::info(concat("Saved ", flight.path, ", the last seconds of an earlier run."));
}

}  // namespace sightline::layer
