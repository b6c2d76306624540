// The real monitor on a desktop, driven by keyboard alone. Waits that fail throw.
#pragma once

#include <gmock/gmock.h>

#include <memory>
#include <optional>

#include "ipc/target_client.h"
#include "monitor/desktop.h"

namespace sightline::test {

class MonitorSession : public testing::Test {
 protected:
  // The keys that go with Alt.
  static constexpr char kProgram = 'p';
  static constexpr char kArguments = 'a';
  static constexpr char kWorkingDirectory = 'w';
  static constexpr char kCaptureDirectory = 'd';
  static constexpr char kFrameMode = 'r';
  static constexpr char kTraceMode = 't';
  static constexpr char kStreamMode = 'm';
  static constexpr char kStart = 's';
  static constexpr char kCaptureButton = 'c';
  static constexpr char kCaptureList = 'u';

  void SetUp() override { open_monitor(); }
  void TearDown() override;

  void open_monitor();
  void use(char key) const;
  void fill(char field, const std::string& text) const;
  void wait_for_message(const std::string& text) const;

  // Returns once its frames are coming and the monitor shows it.
  void start_cube(char mode);
  void press_in_cube(const std::string& keys);
  void wait_for_frames(uint64_t count);
  pb::ipc::CaptureStatus wait_for_capture(uint64_t number, pb::ipc::CaptureState state);
  std::vector<std::string> capture_files() const;

  Desktop desktop;
  std::unique_ptr<Child> monitor;
  WindowId monitor_window;
  WindowId cube_window;
  // The test's own connection to vkcube.
  std::optional<TargetClient> cube;

 private:
  void listen_to_cube();

  uint64_t frames_seen_ = 0;
  std::vector<pb::ipc::CaptureStatus> statuses_;
};

}  // namespace sightline::test
