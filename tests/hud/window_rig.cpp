#include "hud/window_rig.h"

#include <stdexcept>

#include "base/text.h"

namespace sightline::test {

const std::string& WindowRig::display() {
  if (!display_) display_.emplace(1280, 1100, VirtualDisplay::KeyRepeat::kOn);
  return display_->name();
}

Environment WindowRig::watched(const Environment& settings) {
  return with(validated(with(idle(), {{"DISPLAY", display()}, {"LP_NUM_THREADS", "1"}})), settings);
}

Environment WindowRig::shimmed(Environment environment, const Environment& settings) {
  return with_shim(std::move(environment), with(settings, {{"SHIM_PRESENTS", "1"}}));
}

std::vector<std::string> WindowRig::window_command(std::string_view arguments) {
  std::vector<std::string> command{test_program("sightline-window")};
  for (const std::string_view word : split(arguments, ' ')) command.emplace_back(word);
  return command;
}

ScenarioRun WindowRig::run_window(std::string_view arguments, const Environment& environment) {
  ScenarioRun ended(run({window_command(arguments), environment, scratch().path()}));
  EXPECT_TRUE(ran_cleanly(ended));
  return ended;
}

void WindowRig::start(const std::vector<std::string>& command, const Environment& environment) {
  client_.reset();
  orders_ = 0;
  program_.emplace(Command{command, environment, scratch().path()});
  // A program that probes with an instance of its own closes the first connection.
  const auto has_device = [&] {
    if (!client_ || !client_->is_open()) {
      for (const TargetAddress& address : find_targets(runtime_directory())) {
        if (auto client = TargetClient::connect(address)) client_.emplace(std::move(*client));
      }
    }
    return client_ && !target().target_status().devices().empty();
  };
  if (!wait_until([&] { return has_device() || !program_->is_running(); }) || !program_->is_running()) {
    throw std::runtime_error("The program did not start: " + program_->out() + program_->err());
  }
}

void WindowRig::order(char command) {
  program_->write_input({&command, 1});
  if (!program_->wait_for_output(concat("done ", ++orders_, "\n"))) {
    throw std::runtime_error("The program did not obey: " + program_->err());
  }
}

void WindowRig::configure(const char* variable, const std::string& value) {
  pb::ipc::Configure changes;
  changes.add_settings()->set_variable(variable);
  changes.mutable_settings(0)->set_value(value);
  const uint64_t request = client_->configure(changes);
  std::optional<std::string> error;
  const bool answered = wait_until([&] {
    for (const pb::ipc::Event& event : client_->poll()) {
      if (event.reply().request_id() == request) error = event.reply().error();
    }
    return error.has_value();
  });
  if (!answered || !error->empty())
    throw std::runtime_error("The setting was not taken: " + error.value_or(""));
}

ScenarioRun WindowRig::finish() {
  ScenarioRun ended(program_->wait());
  EXPECT_TRUE(ran_cleanly(ended)) << validation_messages(ended.out);
  return ended;
}

const TargetClient& WindowRig::target() {
  client_->poll();
  return *client_;
}

testing::AssertionResult WindowRig::shows(const std::string& pattern, int width, int height, int left) {
  std::string text;
  const auto matches = [&] {
    os::sleep_ns(20 * os::kMillisecond);
    text = screen(width, height, left).text();
    return testing::Value(text, testing::ContainsRegex(pattern));
  };
  if (wait_until([&] { return !program_->is_running() || matches(); }) && program_->is_running())
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << "The HUD reads:\n" << text << program_->err();
}

testing::AssertionResult WindowRig::reports_problem(std::string_view part) {
  if (wait_until([&] { return target().target_status().hud_note().find(part) != std::string::npos; }))
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << "The note is: " << target().target_status().hud_note();
}

}  // namespace sightline::test
