// The real monitor on a desktop, driven by keyboard alone. Waits that fail throw.
#pragma once

#include <gmock/gmock.h>

#include <functional>
#include <memory>
#include <optional>

#include "ipc/target_client.h"
#include "monitor/desktop.h"

namespace sightline {
class Store;
}

namespace sightline::test {

size_t whole_frames(const Store& store);

class MonitorSession : public testing::Test {
 protected:
  // The keys that go with Alt.
  static constexpr char kProgram = 'p';
  static constexpr char kArguments = 'a';
  static constexpr char kWorkingDirectory = 'w';
  static constexpr char kEnvironment = 'e';
  static constexpr char kFrameMode = 'r';
  static constexpr char kTraceMode = 't';
  static constexpr char kStreamMode = 'm';
  static constexpr char kStart = 's';
  static constexpr char kHistory = 'y';
  enum class Section : uint8_t {
    kGeneral,
    kFrame,
    kTrace,
    kStream,
    kPlatform,
    kMetrics,
    kShortcuts,
    kTriggers
  };

  void SetUp() override { open_monitor(); }
  void TearDown() override;

  void open_monitor();
  void quit_monitor();
  // In the monitor, one after the other.
  void press(const std::vector<std::string>& keys) const;
  void use(char key) const;
  void fill(char field, const std::string& text) const;
  void wait_for_message(const std::string& text) const;

  void open_options(Section section) const;
  // Each returns once the settings file holds `saved`.
  void set_option(char key, const std::string& text, const std::string& saved) const;
  void press_for_option(const std::vector<std::string>& keys, const std::string& saved) const;
  void set_capture_directory(const std::string& path) const;
  void set_trace_seconds(const std::string& seconds) const;
  std::string settings_path() const;

  // Connects to a vkcube other than the one before, whoever started it.
  void find_cube();
  void wait_for_status(const std::function<bool(const pb::ipc::TargetStatus&)>& holds);
  // Returns once its frames are coming and the monitor shows it.
  void start_cube(char mode);
  void press_in_cube(const std::string& keys);
  void wait_for_frames(uint64_t count);
  pb::ipc::CaptureStatus wait_for_capture(uint64_t number, pb::ipc::CaptureState state);
  std::vector<std::string> capture_files() const;
  std::vector<int> descendants_running(const std::string& program) const;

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
