#include "layer/rig.h"

#include <filesystem>

#include "base/os/process.h"
#include "base/text.h"
#include "capture/pool/recovery.h"
#include "harness/outcome.h"

namespace sightline::test {

std::vector<Platform> lavapipe_platforms() {
  return {Platform::kSystem, Platform::kCurrent};
}

std::vector<Platform> all_platforms() {
  std::vector<Platform> platforms = lavapipe_platforms();
  if (!os::variable("SIGHTLINE_TEST_HARDWARE").empty()) platforms.push_back(Platform::kHardware);
  return platforms;
}

std::vector<Platform> platforms_for_slow_tests() {
  std::vector<Platform> platforms = all_platforms();
  std::erase(platforms, Platform::kCurrent);
  return platforms;
}

void PrintTo(Platform platform, std::ostream* stream) {
  constexpr const char* kNames[] = {"system", "current", "hardware"};
  *stream << kNames[static_cast<size_t>(platform)];
}

ScenarioRun::ScenarioRun(Outcome outcome) : Outcome(std::move(outcome)) {
  for (const std::string_view line : split(out, '\n')) {
    const auto words = split(line, ' ');
    if (words.size() != 2) continue;
    if (const auto number = parse_number<uint64_t>(words[1])) values.emplace(words[0], *number);
  }
}

bool ScenarioRun::was_skipped() const {
  return status == harness::kSkippedStatus;
}

uint64_t ScenarioRun::total(std::string_view name) const {
  uint64_t sum = 0;
  for (const int64_t value : series(name)) sum += static_cast<uint64_t>(value);
  return sum;
}

std::vector<int64_t> ScenarioRun::series(std::string_view name) const {
  std::vector<int64_t> found;
  const auto [first, last] = values.equal_range(name);
  for (auto value = first; value != last; ++value) found.push_back(static_cast<int64_t>(value->second));
  return found;
}

Environment with_shim(Environment environment, const Environment& settings) {
  return with(with_other_layer(std::move(environment), "VK_LAYER_SIGHTLINE_test_shim", test_program("shim")),
              settings);
}

std::vector<std::string> scenario_command(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), test_program("sightline-scenarios"));
  return arguments;
}

void Rig::SetUp() {
  if (platform() == Platform::kCurrent && !current_stack_prefix()) {
    GTEST_SKIP() << "SIGHTLINE_TEST_VULKAN_STACK does not name the prefix of a current Vulkan stack.";
  }
}

Environment Rig::bare() const {
  if (platform() != Platform::kHardware) {
    return clean_environment(scratch_, platform() == Platform::kCurrent ? Stack::kCurrent : Stack::kSystem);
  }
  Environment environment{{"HOME", scratch_.path()}, {"SIGHTLINE_RUNTIME_DIR", scratch_.file("runtime")}};
  for (const char* name : {"PATH", "LD_LIBRARY_PATH", "VK_DRIVER_FILES", "VK_ICD_FILENAMES", "XDG_DATA_DIRS",
                           "__EGL_VENDOR_LIBRARY_FILENAMES"}) {
    if (const std::string value = os::variable(name); !value.empty()) environment[name] = value;
  }
  return environment;
}

Environment Rig::capturing(std::string_view detail) const {
  return with(idle(), {{"SIGHTLINE_OUTPUT", output()}, {"SIGHTLINE_DETAIL", std::string(detail)}});
}

Environment Rig::validated(Environment environment) const {
  return platform() == Platform::kHardware ? environment : with_validation(std::move(environment));
}

ScenarioRun Rig::run_scenario(const Environment& environment, std::vector<std::string> arguments) const {
  return ScenarioRun(run({scenario_command(std::move(arguments)), environment, scratch_.path()}));
}

std::optional<std::string> Rig::reason_to_skip(const ScenarioRun& baseline) const {
  if (baseline.was_skipped()) return baseline.err;
  if (platform() != Platform::kHardware || ran_cleanly(baseline)) return std::nullopt;
  return "This driver fails the scenario with no profiler loaded: " + baseline.err;
}

void Rig::recover() const {
  for (const Error& failure : recover_abandoned_captures(runtime_directory()).failures) {
    ADD_FAILURE() << failure.message;
  }
}

Store Rig::take_capture() const {
  recover();
  std::string merged;
  for (const std::string& path : capture_files()) {
    merged += contents_of(path);
    std::filesystem::remove(path);
  }
  return open_capture(scratch_.write("merged", merged));
}

testing::AssertionResult ran_cleanly(const Outcome& outcome) {
  if (outcome.status == 0 && validation_messages(outcome.out + outcome.err).empty()) {
    return testing::AssertionSuccess();
  }
  constexpr size_t kMostText = 3000;
  return testing::AssertionFailure() << "status " << outcome.status
                                     << (outcome.timed_out ? ", timed out" : "") << "\n"
                                     << outcome.out.substr(0, kMostText) << outcome.err.substr(0, kMostText);
}

}  // namespace sightline::test
