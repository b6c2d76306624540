// Real key presses in a program that the monitor started.
#include "monitor/monitor_session.h"

namespace sightline::test {
namespace {

using pb::ipc::STATE_RECORDING;
using pb::ipc::STATE_SAVED;

// Key codes name places on the keyboard, so xdotool does not remap a key to find a letter.
constexpr const char* kControlShiftC = "37+50+54";
constexpr const char* kRightControlShiftC = "105+62+54";
constexpr const char* kCapsLock = "66";
constexpr const char* kNumLock = "77";

class Hotkey : public MonitorSession {
 protected:
  void SetUp() override {
    MonitorSession::SetUp();
    start_cube(kFrameMode);
  }

  void expect_a_frame_from(const char* keys) {
    press_in_cube(keys);
    EXPECT_EQ(wait_for_capture(++captures_, STATE_SAVED).kind(), pb::ipc::KIND_FRAME);
    EXPECT_EQ(capture_files().size(), captures_);
  }

  // Keys are handled in order, so a stream that gets the next number shows that nothing came between.
  void expect_captures_so_far(uint64_t count) {
    wait_for_frames(100);
    press_in_cube("ctrl+shift+s");
    ASSERT_EQ(wait_for_capture(count + 1, STATE_RECORDING).kind(), pb::ipc::KIND_STREAM);
  }

 private:
  uint64_t captures_ = 0;
};

TEST_F(Hotkey, IsIgnoredWithoutTheFocus) {
  expect_a_frame_from(kControlShiftC);
  desktop.focus(monitor_window);
  // The pointer's place must not count as focus.
  desktop.xdotool({"mousemove", "--window", cube_window, "20", "20"});
  desktop.press("ctrl+shift+t");
  expect_captures_so_far(1);
}

TEST_F(Hotkey, NeedsExactlyItsModifiers) {
  for (const char* keys : {"t", "ctrl+t", "shift+t", "ctrl+shift+alt+t"}) press_in_cube(keys);
  expect_captures_so_far(0);
}

TEST_F(Hotkey, HeldGivesOneCapture) {
  expect_a_frame_from(kControlShiftC);
  desktop.xdotool({"keydown", kControlShiftC, "sleep", "2", "keyup", kControlShiftC});
  wait_for_capture(2, STATE_SAVED);
  expect_captures_so_far(2);
}

TEST_F(Hotkey, WorksWithEachLockAndEitherHand) {
  for (const char* lock : {kCapsLock, kNumLock, kCapsLock, kNumLock}) {
    press_in_cube(lock);
    expect_a_frame_from(kControlShiftC);
  }
  expect_a_frame_from(kRightControlShiftC);
}

TEST_F(Hotkey, FollowsTheLayout) {
  for (const char* layout : {"de", "ru", "ru,us", "us"}) {
    SCOPED_TRACE(layout);
    const Outcome changed = run({{"setxkbmap", layout}, desktop.environment()});
    ASSERT_EQ(changed.status, 0) << changed;
    expect_a_frame_from(kControlShiftC);
  }
}

}  // namespace
}  // namespace sightline::test
