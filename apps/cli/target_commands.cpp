#include <array>
#include <map>

#include "base/log.h"
#include "base/os/clock.h"
#include "base/os/replacement_file.h"
#include "base/os/waiting.h"
#include "base/text.h"
#include "capture/pool/recovery.h"
#include "commands.h"
#include "ipc/target_client.h"
#include "launch/os/supervisor.h"
#include "output.h"

namespace sightline::cli {
namespace {

using pb::ipc::Event;
using pb::ipc::FrameMetrics;

constexpr int64_t kTimeToAnswer = 5 * os::kSecond;

// Reads the messages that open every connection, of which the capture's status is the last.
Status await_greeting(TargetClient& client, int64_t deadline) {
  for (;;) {
    for (const Event& event : client.poll()) {
      if (event.has_capture()) return {};
    }
    if (client.failure()) return *client.failure();
    if (!client.is_open())
      return Error{concat("Process ", client.address().pid, " has stopped using Vulkan.")};
    const int64_t left = deadline - os::monotonic_ns();
    if (left <= 0) {
      return Error{concat("Process ", client.address().pid, " does not answer; resume it if it is paused.")};
    }
    os::wait_for_input(std::array{client.descriptor()}, left);
  }
}

Result<TargetClient> connect_to(uint32_t pid) {
  const auto targets = find_targets();
  if (!targets) return targets.error();
  for (const TargetAddress& address : *targets) {
    if (address.pid != pid) continue;
    auto client = TargetClient::connect(address);
    if (!client) return client;
    const Status greeted = await_greeting(*client, os::monotonic_ns() + kTimeToAnswer);
    return greeted ? std::move(client) : greeted.error();
  }
  return Error{concat("Process ", pid,
                      " is not using Vulkan under Sightline; \"sightline list\" shows those that are.")};
}

std::string mode_name(pb::ipc::CaptureKind kind) {
  if (kind == pb::ipc::KIND_FRAME) return std::string(name_of(Mode::kFrame));
  return std::string(name_of(kind == pb::ipc::KIND_STREAM ? Mode::kStream : Mode::kTrace));
}

pb::ipc::CaptureKind kind_of(std::optional<Mode> mode) {
  if (!mode) return pb::ipc::KIND_LAUNCH_DEFAULT;
  if (mode == Mode::kFrame) return pb::ipc::KIND_FRAME;
  return mode == Mode::kStream ? pb::ipc::KIND_STREAM : pb::ipc::KIND_TRACE;
}

Json target_as_json(const TargetClient& client) {
  const pb::ipc::TargetStatus& status = client.target_status();
  return {{"pid", client.address().pid},
          {"program", client.hello().program()},
          {"mode", mode_name(client.hello().launch_kind())},
          {"capturing", client.is_capturing()},
          {"hotkeys", status.hotkeys_work()},
          {"devices", std::vector<std::string>(status.devices().begin(), status.devices().end())}};
}

std::vector<std::string> target_as_row(const TargetClient& client) {
  std::string devices;
  for (const std::string& name : client.target_status().devices()) {
    devices += concat(devices.empty() ? "" : ", ", name);
  }
  return {concat(client.address().pid),
          client.hello().program(),
          mode_name(client.hello().launch_kind()),
          client.is_capturing() ? "capturing" : "idle",
          client.target_status().hotkeys_work() ? "yes" : "no",
          devices.empty() ? "none yet" : devices};
}

Json frame_as_json(const FrameMetrics& frame) {
  const auto measured = [](bool has, auto value) { return has ? Json(value) : Json(); };
  return {{"frame", frame.number()},
          {"device", frame.device()},
          {"window", frame.window()},
          {"frame_ms", frame.frame_ms()},
          {"fps", measured(frame.frame_ms() > 0, 1000 / frame.frame_ms())},
          {"cpu_busy_ms", measured(frame.has_cpu_busy_ms(), frame.cpu_busy_ms())},
          {"gpu_busy_ms", measured(frame.has_gpu_busy_ms(), frame.gpu_busy_ms())},
          {"draws", measured(frame.has_draws(), frame.draws())},
          {"dispatches", measured(frame.has_dispatches(), frame.dispatches())},
          {"submits", frame.submits()}};
}

// Prints a line of averages for each half second of each window's frames.
class FrameSummary {
 public:
  Status add(const FrameMetrics& frame) {
    Series& series = series_[{frame.device(), frame.window()}];
    series.frame_ms.add(true, frame.frame_ms());
    series.cpu_busy_ms.add(frame.has_cpu_busy_ms(), frame.cpu_busy_ms());
    series.gpu_busy_ms.add(frame.has_gpu_busy_ms(), frame.gpu_busy_ms());
    series.draws.add(frame.has_draws(), frame.draws());
    if (series.frame_ms.sum < kMillisecondsPerLine) return {};
    const Series done = std::exchange(series, {});
    const std::string source =
        series_.size() > 1 ? concat("device ", frame.device(), " window ", frame.window(), "  ") : "";
    return print(concat(
        source, "frame ", frame.number(), "  ", with_unit(1000 / *done.frame_ms.mean(), 1, "FPS"), "  ",
        with_unit(done.frame_ms.mean(), 2, "ms"), "  CPU busy ", with_unit(done.cpu_busy_ms.mean(), 2, "ms"),
        "  GPU busy ", with_unit(done.gpu_busy_ms.mean(), 2, "ms"), "  draws ",
        done.draws.mean() ? fixed_decimal(*done.draws.mean(), 0) : "n/a", "\n"));
  }

 private:
  static constexpr double kMillisecondsPerLine = 500;

  struct Average {
    double sum = 0;
    double count = 0;

    void add(bool measured, double value) {
      sum += measured ? value : 0;
      count += measured ? 1 : 0;
    }
    std::optional<double> mean() const { return count > 0 ? std::optional(sum / count) : std::nullopt; }
  };
  struct Series {
    Average frame_ms;
    Average cpu_busy_ms;
    Average gpu_busy_ms;
    Average draws;
  };

  std::map<std::pair<uint32_t, uint32_t>, Series> series_;
};

uint64_t send_request(TargetClient& client, const CaptureRequest& request) {
  if (request.stop) return client.stop_capture();
  pb::ipc::StartCapture start;
  start.set_kind(kind_of(request.mode));
  start.set_duration_seconds(request.duration_seconds.value_or(0));
  start.set_frames(request.frames.value_or(0));
  if (!request.output.empty()) start.set_path(os::absolute_path(request.output));
  return client.start_capture(start);
}

// The target went away in the middle of the capture.
Result<int> salvage(uint32_t pid, const std::string& path) {
  // A dying process closes its socket a moment before it lets go of its pool.
  os::sleep_ns(200 * os::kMillisecond);
  for (const Error& failure : recover_abandoned_captures().failures) log::warning(failure.message);
  if (!os::exists(path)) return Error{concat("Process ", pid, " ended before its capture began.")};
  log::warning(concat("Process ", pid, " ended during the capture, which holds what came before."));
  return exit_status_of(print(to_printable(path) + "\n"));
}

}  // namespace

Result<int> list(bool as_json) {
  const auto targets = find_targets();
  if (!targets) return targets.error();
  std::vector<TargetClient> clients;
  for (const TargetAddress& address : *targets) {
    if (auto client = TargetClient::connect(address)) clients.push_back(std::move(*client));
  }
  Json objects = Json::array();
  std::vector<std::vector<std::string>> rows{{"PID", "PROGRAM", "MODE", "STATE", "HOTKEYS", "GPU"}};
  const int64_t deadline = os::monotonic_ns() + kTimeToAnswer;
  for (TargetClient& client : clients) {
    if (const Status greeted = await_greeting(client, deadline); greeted) {
      objects.push_back(target_as_json(client));
      rows.push_back(target_as_row(client));
    } else if (client.is_open() || client.failure()) {
      log::warning(greeted.error().message);
    }
  }
  if (as_json) return exit_status_of(print_json(objects, 2));
  if (objects.empty()) {
    log::info("No program is using Vulkan under Sightline; start one with \"sightline run -- PROGRAM\".");
    return 0;
  }
  return exit_status_of(print(format_table(rows, "llllll")));
}

Result<int> watch(uint32_t pid, bool as_json) {
  auto client = connect_to(pid);
  if (!client) return client.error();
  client->subscribe();
  FrameSummary summary;
  while (client->is_open()) {
    os::wait_for_input(std::array{client->descriptor()}, -1);
    for (const Event& event : client->poll()) {
      if (event.metrics().skipped_updates() != 0)
        log::warning("Some frames are missing: output was too slow.");
      for (const FrameMetrics& frame : event.metrics().frames()) {
        const Status printed = as_json ? print_json(frame_as_json(frame), -1) : summary.add(frame);
        if (!printed) return printed.error();
      }
    }
  }
  return client->failure() ? *client->failure() : Result<int>(0);
}

Result<int> capture(uint32_t pid, const CaptureRequest& request) {
  if (!request.output.empty()) {
    if (const Status usable = os::check_replaceable(request.output); !usable) return usable.error();
  }
  auto client = connect_to(pid);
  if (!client) return client.error();
  const os::Interruptions interruptions;
  const uint64_t request_id = send_request(*client, request);
  bool stopping = request.stop;
  // The reply and the capture's status may come in either order.
  std::optional<uint64_t> number;
  std::map<uint64_t, pb::ipc::CaptureStatus> statuses{
      {client->capture_status().number(), client->capture_status()}};
  bool announced = false;
  while (client->is_open()) {
    os::wait_for_input(std::array{client->descriptor(), interruptions.descriptor()}, -1);
    if (interruptions.take()) {
      if (std::exchange(stopping, true)) return Error{concat("Stopped waiting for process ", pid, ".")};
      client->stop_capture();
    }
    for (const Event& event : client->poll()) {
      if (event.has_capture()) statuses[event.capture().number()] = event.capture();
      if (!event.has_reply() || event.reply().request_id() != request_id) continue;
      if (!event.reply().error().empty()) return Error{event.reply().error()};
      number = event.reply().capture_number();
    }
    if (!number || !statuses.contains(*number)) continue;
    const pb::ipc::CaptureStatus& status = statuses[*number];
    if (status.state() == pb::ipc::STATE_FAILED) return Error{status.error()};
    if (status.state() == pb::ipc::STATE_SAVED)
      return exit_status_of(print(to_printable(status.path()) + "\n"));
    if (status.state() == pb::ipc::STATE_IDLE)
      return Error{"The capture was stopped before its first frame."};
    if (!stopping && !std::exchange(announced, true)) {
      log::info(concat("Capturing a ", mode_name(status.kind()), "; press Ctrl+C to end it and save."));
    }
  }
  if (client->failure()) return *client->failure();
  return salvage(pid, number ? statuses[*number].path() : std::string());
}

}  // namespace sightline::cli
