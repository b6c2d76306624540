// Runs programs under the layer, configured by variables alone, and opens what they captured.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/child.h"
#include "support/slices.h"

namespace sightline::test {

// Lavapipe on either stack, or the machine's own GPU, where there may be no validation layer.
enum class Platform : uint8_t { kSystem, kCurrent, kHardware };

std::vector<Platform> lavapipe_platforms();
// The hardware is among them if SIGHTLINE_TEST_HARDWARE is set.
std::vector<Platform> all_platforms();
// The same, with only one lavapipe.
std::vector<Platform> platforms_for_slow_tests();
// NOLINTNEXTLINE(readability-identifier-naming): GoogleTest looks for this name.
void PrintTo(Platform platform, std::ostream* stream);

struct ScenarioRun : Outcome {
  explicit ScenarioRun(Outcome outcome);
  bool was_skipped() const;
  uint64_t total(std::string_view name) const;
  std::vector<int64_t> series(std::string_view name) const;

  // The "NAME NUMBER" lines of the scenario and the shim.
  std::multimap<std::string, uint64_t, std::less<>> values;
};

Environment with_shim(Environment environment, const Environment& settings = {});
std::vector<std::string> scenario_command(std::vector<std::string> arguments);

class Rig : public testing::Test {
 protected:
  virtual Platform platform() const { return Platform::kSystem; }
  void SetUp() override;

  Environment bare() const;
  // With the layer, which captures nothing until it is asked.
  Environment idle() const { return with_layer(bare()); }
  // With the layer, which captures the whole run into output().
  Environment capturing(std::string_view detail = "draw") const;
  // Adds the validation layer below the others, except on hardware.
  Environment validated(Environment environment) const;

  ScenarioRun run_scenario(const Environment& environment, std::vector<std::string> arguments) const;
  // For a run without the layer: the driver lacks a feature, or a real one cannot do what the scenario does.
  // NVIDIA's, for one, fails in a forked child's exit() and after some dozens of instances.
  std::optional<std::string> reason_to_skip(const ScenarioRun& baseline) const;
  const ScratchDirectory& scratch() const { return scratch_; }
  std::string output() const { return scratch_.file("capture.sltrace"); }
  std::string runtime_directory() const { return bare().at("SIGHTLINE_RUNTIME_DIR"); }
  std::vector<std::string> capture_files() const { return files_ending(scratch_.path(), ".sltrace"); }
  void recover() const;
  // Opens the captures of all processes as one, and removes their files.
  Store take_capture() const;

 private:
  ScratchDirectory scratch_;
};

class PlatformRig : public Rig, public testing::WithParamInterface<Platform> {
 protected:
  Platform platform() const override { return GetParam(); }
};

#define ON_PLATFORMS(suite, platforms) \
  INSTANTIATE_TEST_SUITE_P(, suite, testing::ValuesIn(platforms), testing::PrintToStringParamName())

// A program that ended well, of which the validation layer had nothing to say.
testing::AssertionResult ran_cleanly(const Outcome& outcome);

}  // namespace sightline::test
