#include "monitor/model/target.h"

#include "base/text.h"
#include "capture/flight/saving.h"
#include "monitor/os/peer.h"

namespace sightline::monitor {
namespace {

constexpr int64_t kLongestWaitForReply = 5 * os::kSecond;
constexpr int64_t kLongestWaitForHello = 2 * os::kSecond;

}  // namespace

Target::Target(TargetClient client, int64_t now)
    : client_(std::move(client)), clock_(now), last_frames_at_(now) {
  client_.subscribe();
}

std::string Target::name() const {
  return client_.has_hello() ? client_.hello().program() : "Unknown program";
}

bool Target::is_listed() const {
  return client_.has_hello() || time_without_frames() > kLongestWaitForHello;
}

const pb::ipc::CaptureStatus& Target::latest_status() const {
  return flight_is_latest_ && !is_capturing() ? client_.flight_status() : client_.capture_status();
}

void Target::poll(int64_t now, News& news) {
  if (!is_alive()) return;
  clock_ = now;
  for (const pb::ipc::Event& event : client_.poll()) {
    if (event.has_metrics()) metrics_.add(event.metrics(), now);
    if (event.metrics().frames_size() != 0) last_frames_at_ = now;
    if (event.has_capture()) note_capture(event.capture(), news);
    if (event.has_reply()) {
      asked_at_.reset();
      if (!event.reply().error().empty()) news.errors.push_back({event.reply().error()});
    }
  }
  if (asked_at_ && now - *asked_at_ > kLongestWaitForReply) {
    asked_at_.reset();
    news.errors.push_back(
        {concat(name(), " does not answer; if it is stopped or in a debugger, let it continue.")});
  }
  if (client_.failure()) news.errors.push_back(*client_.failure());
  if (!is_alive()) {
    news.process_ended = true;
  } else if (stopping_.is_time_to_terminate(now, is_capturing())) {
    dismiss_flight_recorders(launch_token(), pid());
    os::end_peer(client_.descriptor(), os::Ending::kAsk);
  }
}

void Target::note_capture(const pb::ipc::CaptureStatus& status, News& news) {
  const bool is_change = std::exchange(has_capture_status_, true);
  if (status.state() == pb::ipc::STATE_SAVED) news.saved_captures.push_back({status.path(), status.note()});
  if (status.state() == pb::ipc::STATE_FAILED && is_change) news.errors.push_back({status.error()});
  flight_is_latest_ = status.kind() == pb::ipc::KIND_FLIGHT;
  if (flight_is_latest_) return;
  if (status.state() != pb::ipc::STATE_RECORDING) {
    recording_since_.reset();
  } else if (is_change && !recording_since_) {
    recording_since_ = clock_;
  }
}

void Target::start_capture(const pb::ipc::StartCapture& capture) {
  client_.start_capture(capture);
  await_reply();
}

void Target::stop_capture() {
  if (!is_capturing()) return;
  client_.stop_capture();
  await_reply();
}

void Target::configure(const Options& launched_with, const Options& wanted) {
  const pb::ipc::Configure changes = live_changes(configured_ ? *configured_ : launched_with, wanted);
  if (changes.settings_size() == 0) return;
  configured_ = wanted;
  client_.configure(changes);
  await_reply();
}

void Target::await_reply() {
  if (!asked_at_) asked_at_ = clock_;
}

void Target::stop() {
  stop_capture();
  stopping_.begin(clock_);
}

void Target::kill() const {
  if (is_alive()) os::end_peer(client_.descriptor(), os::Ending::kForce);
}

}  // namespace sightline::monitor
