#include "trace_analyzer/timeline/held_keys.h"

#include <QKeyEvent>
#include <algorithm>

namespace sightline::analyzer {
namespace {

constexpr int kStepMilliseconds = 16;
// The briefest tap still moves the view.
constexpr double kTapSeconds = 0.03;
// A stall must not end in a leap.
constexpr double kLongestStepSeconds = 0.1;

bool is_motion_key(int key) {
  return key == Qt::Key_W || key == Qt::Key_A || key == Qt::Key_S || key == Qt::Key_D;
}

}  // namespace

HeldKeys::HeldKeys(Move move) : move_(std::move(move)) {
  timer_.setTimerType(Qt::PreciseTimer);
  timer_.callOnTimeout([this] {
    advance(std::min(kLongestStepSeconds, static_cast<double>(since_last_step_.restart()) / 1000));
  });
}

bool HeldKeys::press(const QKeyEvent& event) {
  if (!is_motion_key(event.key()) || event.modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier)) {
    return false;
  }
  if (held_.insert(event.key()).second) {
    advance(kTapSeconds);
    since_last_step_.start();
    timer_.start(kStepMilliseconds);
  }
  return true;
}

bool HeldKeys::release(const QKeyEvent& event) {
  if (!event.isAutoRepeat()) held_.erase(event.key());
  if (held_.empty()) timer_.stop();
  return is_motion_key(event.key());
}

void HeldKeys::release_all() {
  held_.clear();
  timer_.stop();
}

void HeldKeys::advance(double seconds) {
  const auto held_for = [&](int key) { return held_.contains(key) ? seconds : 0; };
  move_(held_for(Qt::Key_W) - held_for(Qt::Key_S), held_for(Qt::Key_D) - held_for(Qt::Key_A));
}

}  // namespace sightline::analyzer
