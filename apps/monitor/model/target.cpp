#include "monitor/model/target.h"

#include "base/text.h"

namespace sightline::monitor {
namespace {

constexpr int64_t kLongestWaitForReply = 5 * os::kSecond;

}  // namespace

Target::Target(TargetClient client) : client_(std::move(client)) {
  client_.subscribe();
}

void Target::poll(int64_t now, News& news) {
  if (!is_alive()) return;
  clock_ = now;
  for (const pb::ipc::Event& event : client_.poll()) {
    if (event.has_metrics()) metrics_.add(event.metrics(), now);
    if (event.has_capture()) note_capture(event.capture(), news);
    if (event.has_reply()) {
      asked_at_.reset();
      if (!event.reply().error().empty()) news.errors.push_back({event.reply().error()});
    }
  }
  if (asked_at_ && now - *asked_at_ > kLongestWaitForReply) {
    asked_at_.reset();
    news.errors.push_back({concat(client_.hello().program(),
                                  " does not answer; if it is stopped or in a debugger, let it continue.")});
  }
  if (client_.failure()) news.errors.push_back(*client_.failure());
  if (!is_alive()) news.process_ended = true;
}

void Target::note_capture(const pb::ipc::CaptureStatus& status, News& news) {
  const bool is_change = std::exchange(has_capture_status_, true);
  if (status.state() != pb::ipc::STATE_RECORDING) {
    recording_since_.reset();
  } else if (is_change && !recording_since_) {
    recording_since_ = clock_;
  }
  if (status.state() == pb::ipc::STATE_SAVED) news.saved_captures.push_back(status.path());
  if (status.state() == pb::ipc::STATE_FAILED && is_change) news.errors.push_back({status.error()});
}

void Target::toggle_capture() {
  if (!is_alive()) return;
  if (is_capturing()) {
    client_.stop_capture();
  } else {
    client_.start_capture();
  }
  if (!asked_at_) asked_at_ = clock_;
}

}  // namespace sightline::monitor
