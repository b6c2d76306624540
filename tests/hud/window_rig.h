// Runs one program under the layer, with a connection to it and, on demand, a display of its own.
#pragma once

#include <optional>

#include "hud/screen.h"
#include "ipc/target_client.h"
#include "layer/rig.h"
#include "support/virtual_display.h"

namespace sightline::test {

class WindowRig : public PlatformRig {
 protected:
  static constexpr uint32_t kBlue = 0x0000FF;

  const std::string& display();
  // The layer and the validation layer, on the display.
  Environment watched(const Environment& settings = {});
  // The shim at the bottom.
  static Environment shimmed(Environment environment, const Environment& settings = {});
  // `arguments` are those of program/main.cpp, with spaces between.
  static std::vector<std::string> window_command(std::string_view arguments);
  ScenarioRun run_window(std::string_view arguments, const Environment& environment);

  // These throw if the program does not answer.
  void start(const std::vector<std::string>& command, const Environment& environment);
  void start_window(std::string_view arguments, const Environment& environment) {
    start(window_command(arguments), environment);
  }
  void order(char command);
  void configure(const char* variable, const std::string& value);
  // Checks that it ended well and validated.
  ScenarioRun finish();

  Child& program() { return *program_; }
  // With all that has arrived.
  const TargetClient& target();
  Screen screen(int width = 500, int height = 500, int left = 0) { return {display(), width, height, left}; }
  // Waits for a HUD that matches the regular expression.
  testing::AssertionResult shows(const std::string& pattern, int width = 500, int height = 500, int left = 0);
  testing::AssertionResult reports_problem(std::string_view part);

 private:
  std::optional<VirtualDisplay> display_;
  std::optional<Child> program_;
  std::optional<TargetClient> client_;
  int orders_ = 0;
};

}  // namespace sightline::test
