// Nothing is lost when the program dies, and the program goes on when the layer runs out of room.
#include <csignal>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "harness/ledger.h"
#include "layer/expectations.h"

namespace sightline::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

class Death : public PlatformRig {
 protected:
  // The scenario's account leaves out its last submits, whose GPU work it never saw finish.
  static void expect_all_that_finished(const Store& store, const ScenarioRun& run, size_t last_submits) {
    ASSERT_GT(run.total("vkCmdDraw"), 0U);
    EXPECT_EQ(slices(store, category::kApi, "vkCmdDraw").size(), run.total("vkCmdDraw"));
    EXPECT_EQ(submit_calls(store).size(), run.total(harness::key::kSubmits) + last_submits);
    EXPECT_EQ(render_passes(store).size(), run.total(harness::key::kRenderPasses));
    expect_each_draw_once(store, run);
    EXPECT_EQ(marked(slices(store, category::kCommand, "vkCmdDraw"), "untimed").size(), 0U);
    expect_work_in_order(store);
  }

  void expect_survival(const std::string& scenario, int status) {
    // Each way of seeing work finish comes last once. The longest run has had part of its pool written out.
    for (const char* frames : {"1", "2", "3", "400"}) {
      SCOPED_TRACE(frames);
      const ScenarioRun run = run_scenario(capturing(), {scenario, frames});
      ASSERT_EQ(run.status, status) << run.err;
      const Store store = take_capture();
      expect_all_that_finished(store, run, 1);
      EXPECT_THAT(store.warnings(), Contains(HasSubstr("crashed or was killed")));
      EXPECT_THAT(files_ending(runtime_directory(), ".pool"), testing::IsEmpty());
    }
  }
};

TEST_P(Death, BySigkill) {
  expect_survival("killed", 128 + SIGKILL);
}

TEST_P(Death, BySegfault) {
  expect_survival("segfault", 128 + SIGSEGV);
}

TEST_P(Death, ByQuickExit) {
  expect_survival("quick_exit", 0);
}

TEST_P(Death, LeavesWholeJson) {
  const std::string path = scratch().file("capture.json");
  for (const char* frames : {"3", "400"}) {
    SCOPED_TRACE(frames);
    scratch().write("capture.json", "");
    const ScenarioRun run = run_scenario(with(capturing(), {{"SIGHTLINE_OUTPUT", path}}), {"killed", frames});
    ASSERT_EQ(run.status, 128 + SIGKILL) << run.err;
    recover();
    const auto trace = nlohmann::json::parse(contents_of(path));
    std::map<std::string, uint64_t> draws_by_category;
    for (const auto& event : trace.at("traceEvents")) {
      if (event.value("name", "") == "vkCmdDraw") ++draws_by_category[event.at("cat")];
    }
    EXPECT_EQ(draws_by_category["api"], run.total("vkCmdDraw"));
    EXPECT_EQ(draws_by_category["gpu.command"], run.total("vkCmdDraw"));
  }
}

TEST_P(Death, AtAnyMomentLeavesACaptureWithNothingTwice) {
  for (int round = 0; round < 5; ++round) {
    Child program({scenario_command({"frames_until_input"}), capturing()});
    ASSERT_TRUE(program.wait_for_output("running")) << program.err();
    os::sleep_ns(round * 70 * os::kMillisecond);
    program.send_signal(SIGKILL);
    program.wait();
    const Store store = take_capture();
    // The program waits for each frame of three draws, which it numbers from 0.
    const std::vector<Slice> draws = slices(store, category::kCommand, "vkCmdDraw");
    for (size_t i = 0; i < draws.size(); ++i) ASSERT_EQ(draws[i].argument<int64_t>("firstVertex"), i);
    const size_t recorded = slices(store, category::kApi, "vkCmdDraw").size();
    EXPECT_GE(recorded, std::max<size_t>(draws.size(), 3));
    EXPECT_LE(recorded, draws.size() + 6);
  }
}

ON_PLATFORMS(Death, all_platforms());

class DeviceLoss : public Death {};

TEST_P(DeviceLoss, ReachesTheProgramAndKeepsWhatHadFinished) {
  const ScenarioRun run = run_scenario(with_shim(capturing()), {"device_lost"});
  ASSERT_TRUE(ran_cleanly(run));
  expect_all_that_finished(take_capture(), run, 2);
}

ON_PLATFORMS(DeviceLoss, lavapipe_platforms());

class Limits : public Rig {
 protected:
  // Runs a script in which "$@" is the scenario and $0 is a directory on a file system of 256 KiB.
  ScenarioRun run_on_small_disk(const Environment& environment, const std::string& script) const {
    std::vector<std::string> command = {
        "unshare",
        "-rm",
        "sh",
        "-c",
        "mkdir -p \"$0\" && mount -t tmpfs -o size=256k,mode=700 none \"$0\" || exit 77; " + script,
        disk()};
    for (const std::string& word : scenario_command({"endless_labels", "20"})) command.push_back(word);
    return ScenarioRun(run({command, environment, scratch().path()}));
  }

  bool can_mount() const { return run_on_small_disk(bare(), "true").status == 0; }
  std::string disk() const { return scratch().file("disk"); }
};

TEST_F(Limits, AFullDiskEndsTheCaptureWithOneMessage) {
  if (!can_mount()) GTEST_SKIP() << "This user cannot mount a small file system.";
  const ScenarioRun run = run_on_small_disk(with(capturing(), {{"SIGHTLINE_OUTPUT", disk() + "/a.sltrace"}}),
                                            R"("$@" && cp "$0"/a.sltrace .)");
  ASSERT_TRUE(ran_cleanly(run));
  EXPECT_THAT(run.err, testing::MatchesRegex("sightline: [^\n]*(space|full)[^\n]*\n"));
  const Store store = open_capture(scratch().file("a.sltrace"));
  EXPECT_THAT(slices(store, category::kLabel).size(), testing::AllOf(testing::Gt(0U), testing::Lt(10000U)));
  EXPECT_THAT(store.warnings(), Contains(HasSubstr("cut short")));
}

// A write to a mapped file on a full file system raises SIGBUS.
TEST_F(Limits, AFullRuntimeDirectoryDoesNotKillTheProgram) {
  if (!can_mount()) GTEST_SKIP() << "This user cannot mount a small file system.";
  const ScenarioRun run =
      run_on_small_disk(with(capturing(), {{"SIGHTLINE_RUNTIME_DIR", disk()}}), R"("$@")");
  ASSERT_TRUE(ran_cleanly(run));
  expect_complete(take_capture(), run);
}

// Growing a file past the limit raises SIGXFSZ.
TEST_F(Limits, AFileSizeLimitDoesNotKillTheProgram) {
  std::vector<std::string> command = scenario_command({"endless_labels", "20"});
  command.insert(command.begin(), {"prlimit", "--fsize=200000"});
  const Outcome outcome = run({command, with(capturing(), {{"MESA_SHADER_CACHE_DISABLE", "true"}})});
  ASSERT_TRUE(ran_cleanly(outcome));
  EXPECT_THAT(outcome.err, HasSubstr("sightline: "));
  EXPECT_THAT(open_capture(output()).warnings(), Contains(HasSubstr("cut short")));
}

TEST_F(Limits, AnOutputThatCannotBeCreatedGetsOneMessage) {
  const std::string path = scratch().write("file", "") + "/capture.sltrace";
  const ScenarioRun run =
      run_scenario(validated(with(capturing(), {{"SIGHTLINE_OUTPUT", path}})), {"several_devices"});
  ASSERT_TRUE(ran_cleanly(run));
  EXPECT_THAT(run.err, testing::MatchesRegex("sightline: [^\n]*\n"));
  EXPECT_THAT(run.err, HasSubstr(path));
}

TEST_F(Limits, MemoryStaysUnderItsCapWhileLabelTextHasNoEnd) {
  // The text alone is three times the cap.
  constexpr uint64_t kCapMib = 16;
  const std::vector<std::string> scenario = {"endless_labels", "400"};
  const uint64_t baseline = run_scenario(bare(), scenario).total("peak_memory_kib");
  ASSERT_GT(baseline, 0U);
  for (const Environment& environment : {idle(), capturing()}) {
    const ScenarioRun run =
        run_scenario(with(environment, {{"SIGHTLINE_MEMORY", concat(kCapMib)}}), scenario);
    ASSERT_TRUE(ran_cleanly(run));
    EXPECT_LE(run.total("peak_memory_kib"), baseline + kCapMib * 1024);
  }
  const Store store = take_capture();
  const auto labels = count_by_name(slices(store, category::kLabel));
  EXPECT_GE(labels.size() + store.lost_events(), 400U * 500U) << "Labels went missing and were not counted.";
}

TEST_F(Limits, WhatDoesNotFitIsCountedAndShown) {
  const ScenarioRun run = run_scenario(with(capturing(), {{"SIGHTLINE_MEMORY", "4"}}), {"many_draws"});
  ASSERT_TRUE(ran_cleanly(run));
  const Store store = take_capture();
  const size_t listed = slices(store, category::kCommand, "vkCmdDraw").size() +
                        slices(store, category::kApi, "vkCmdDraw").size();
  ASSERT_LT(listed, 2 * run.total("vkCmdDraw")) << "It all fitted, so this test needs more draws.";
  EXPECT_GE(listed + store.lost_events(), 2 * run.total("vkCmdDraw"));
  EXPECT_EQ(sum_of(slices(store, category::kLost), "events"), store.lost_events());
  EXPECT_EQ(render_passes(store).size(), 1U) << "The pass matters more than its draws.";
}

}  // namespace
}  // namespace sightline::test
