// Every kind of Vulkan work: the program is undisturbed, and the capture holds what it executed.
#include <algorithm>
#include <set>

#include "harness/ledger.h"
#include "layer/expectations.h"

namespace sightline::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* kScenarios[] = {"render_pass",
                                      "render_pass2",
                                      "dynamic_rendering",
                                      "subpasses",
                                      "multiview",
                                      "suspend_and_resume",
                                      "suspend_with_submit2",
                                      "suspend_in_secondaries",
                                      "labels_around_suspension",
                                      "secondaries",
                                      "label_across_subpasses",
                                      "simultaneous_secondary",
                                      "indirect",
                                      "mesh",
                                      "copies",
                                      "own_queries",
                                      "ray_tracing",
                                      "submit_shapes",
                                      "resubmit",
                                      "simultaneous_primary",
                                      "simultaneous_on_two_queues",
                                      "never_submitted",
                                      "frames_in_flight",
                                      "wait_before_signal",
                                      "queues",
                                      "threads",
                                      "nested_labels",
                                      "label_across_submits",
                                      "queue_labels",
                                      "object_names",
                                      "read_only_chain",
                                      "several_devices",
                                      "null_handles",
                                      "headless_surface",
                                      "fork",
                                      "child_process",
                                      "exit_without_destroying",
                                      "destroy_at_exit"};

// With no profiler loaded, the old validation layer misjudges the first, and the new one hangs or aborts in
// the exit handlers of the others.
bool upsets_validation(Platform platform, std::string_view scenario) {
  if (platform == Platform::kSystem) return scenario == "suspend_with_submit2";
  return scenario == "fork" || scenario == "destroy_at_exit";
}

using Case = std::tuple<Platform, std::string>;

std::string name_of_case(const testing::TestParamInfo<Case>& info) {
  return std::get<1>(info.param) + "_" + testing::PrintToString(std::get<0>(info.param));
}

class Scenario : public Rig, public testing::WithParamInterface<Case> {
 protected:
  Platform platform() const override { return std::get<0>(GetParam()); }

  // `below` adds the layers that go under ours.
  template <class Below>
  void expect_undisturbed_and_complete(Below below) {
    const std::string& name = std::get<1>(GetParam());
    const auto run_under = [&](const Environment& environment) {
      return run_scenario(below(upsets_validation(platform(), name) ? environment : validated(environment)),
                          {name});
    };
    const ScenarioRun baseline = run_under(bare());
    if (baseline.was_skipped()) GTEST_SKIP() << baseline.err;
    ASSERT_TRUE(ran_cleanly(baseline)) << "The scenario is at fault: no profiler was loaded.";

    for (const std::string_view state : {"idle", "pass", "draw"}) {
      SCOPED_TRACE(state);
      const ScenarioRun run = run_under(state == "idle" ? idle() : capturing(state));
      ASSERT_TRUE(ran_cleanly(run));
      // The result hash is among these, and so is all that the shim saw.
      EXPECT_EQ(run.values, baseline.values);
      EXPECT_EQ(capture_files().size(), state == "idle" ? 0 : name == "child_process" ? 2 : 1);
      if (state == "idle") continue;
      const Store store = take_capture();
      expect_complete(store, run, state);
      if (run.total(harness::key::kMayBeUntimed) == 0) {
        EXPECT_THAT(store.warnings(), IsEmpty());
      }
    }
  }
};

TEST_P(Scenario, IsUndisturbedAndCapturedWhole) {
  expect_undisturbed_and_complete([](const Environment& environment) { return environment; });
}

INSTANTIATE_TEST_SUITE_P(, Scenario,
                         testing::Combine(testing::ValuesIn(all_platforms()),
                                          testing::ValuesIn(std::vector<std::string>(std::begin(kScenarios),
                                                                                     std::end(kScenarios)))),
                         name_of_case);

class ShimScenario : public Scenario {};

TEST_P(ShimScenario, IsUndisturbedAndCapturedWhole) {
  expect_undisturbed_and_complete([](const Environment& environment) {
    return with_shim(environment, {{"SHIM_QUEUES", "1"}});
  });
}

INSTANTIATE_TEST_SUITE_P(, ShimScenario,
                         testing::Combine(testing::ValuesIn(lavapipe_platforms()),
                                          testing::Values("queues", "simultaneous_on_two_queues",
                                                          "read_only_chain", "suspend_and_resume",
                                                          "suspend_with_submit2", "suspend_in_secondaries",
                                                          "labels_around_suspension")),
                         name_of_case);

// The silence that the other tests expect means something only if the checkers are there and can speak.
class Checkers : public PlatformRig {
 protected:
  void expect_device_chain(Environment environment, const std::vector<std::string_view>& layers) {
    environment["VK_LOADER_DEBUG"] = "layer";
    const ScenarioRun run = run_scenario(environment, {"render_pass"});
    ASSERT_TRUE(ran_cleanly(run));
    size_t place = run.err.find("vkCreateDevice layer callstack");
    for (const std::string_view layer : layers) {
      place = run.err.find(layer, place);
      ASSERT_NE(place, std::string::npos) << layer << " is missing or out of order:\n" << run.err;
    }
    expect_complete(take_capture(), run);
  }
};

TEST_P(Checkers, LieBelowTheLayer) {
  expect_device_chain(with_shim(validated(capturing())), {kLayerName, kValidationLayerName, "test_shim"});
}

TEST_P(Checkers, MayLieAboveTheLayer) {
  expect_device_chain(
      with(with_layer(validated(bare())), {{"SIGHTLINE_OUTPUT", output()}, {"SIGHTLINE_DETAIL", "draw"}}),
      {kValidationLayerName, kLayerName});
}

TEST_P(Checkers, ValidationNoticesAHazard) {
  const ScenarioRun run = run_scenario(validated(capturing()), {"invalid_hazard"});
  EXPECT_THAT(validation_messages(run.out), HasSubstr("SYNC-HAZARD"));
  EXPECT_FALSE(ran_cleanly(run));
}

TEST_P(Checkers, ShimNoticesACommandBetweenSuspendAndResume) {
  const ScenarioRun run = run_scenario(with_shim(bare()), {"invalid_barrier_in_gap"});
  EXPECT_EQ(run.total("shim_suspensions"), 1U);
  EXPECT_EQ(run.total("shim_commands_in_gaps"), 1U);
}

ON_PLATFORMS(Checkers, lavapipe_platforms());

class Shimmed : public PlatformRig {};

TEST_P(Shimmed, AnUnknownStructReachesTheDriver) {
  const ScenarioRun run = run_scenario(with_shim(capturing(), {{"SHIM_QUEUES", "1"}}), {"unknown_struct"});
  ASSERT_TRUE(ran_cleanly(run));
  EXPECT_EQ(run.total("shim_unknown_structs"), 1U);
  expect_complete(take_capture(), run);
}

TEST_P(Shimmed, EachQueueHasItsTrackAndOnlyTheOneWithoutTimestampsIsUntimed) {
  const ScenarioRun run = run_scenario(with_shim(capturing("pass"), {{"SHIM_QUEUES", "1"}}), {"queues"});
  ASSERT_TRUE(ran_cleanly(run));
  const Store store = take_capture();
  std::set<std::string> timed;
  std::set<std::string> untimed;
  for (const Slice& batch : slices(store, category::kBatch)) {
    (batch.is_marked("untimed") ? untimed : timed).insert(batch.track().info.group);
  }
  EXPECT_THAT(timed, ElementsAre("GPU compute queue 1.0", "GPU graphics queue 0.0", "GPU graphics queue 0.1",
                                 "GPU transfer queue 2.0"));
  EXPECT_THAT(untimed, ElementsAre("GPU compute queue 3.0"));
  EXPECT_THAT(store.warnings(), ElementsAre(HasSubstr("no GPU times")));
}

TEST_P(Shimmed, StrayNullAndEndlessLabelsDoNoHarm) {
  const ScenarioRun run = run_scenario(with_shim(capturing()), {"invalid_labels"});
  ASSERT_TRUE(ran_cleanly(run));
  const Store store = take_capture();
  expect_each_draw_once(store, run);
  expect_work_in_order(store);
}

ON_PLATFORMS(Shimmed, lavapipe_platforms());

class Content : public PlatformRig {
 protected:
  Store capture_of(const std::string& scenario) {
    EXPECT_TRUE(ran_cleanly(run_scenario(capturing(), {scenario})));
    return take_capture();
  }

  static size_t draws_within(const Store& store, const Slice& outer) {
    const std::vector<Slice> draws = slices(store, category::kCommand, "vkCmdDraw");
    return std::count_if(draws.begin(), draws.end(),
                         [&](const Slice& draw) { return contains(outer.time, draw.time); });
  }
};

TEST_P(Content, LabelsNestAndKeepTheirText) {
  const Store store = capture_of("nested_labels");
  const std::vector<Slice> labels = slices(store, category::kLabel);
  ASSERT_THAT(names_of(labels), ElementsAre("outer", "compute", "inner \"quoted\" \\ <b>é</b>\n"));
  EXPECT_TRUE(contains(labels[0].time, labels[1].time));
  EXPECT_TRUE(contains(labels[0].time, labels[2].time));
  EXPECT_EQ(draws_within(store, labels[1]), 0U);
  EXPECT_EQ(draws_within(store, labels[2]), 3U);
}

TEST_P(Content, ALabelSpansTheSubmitsBetweenItsEnds) {
  const Store store = capture_of("label_across_submits");
  EXPECT_EQ(draws_within(store, slices(store, category::kLabel, "across").at(0)), 6U);
}

TEST_P(Content, AQueueLabelSpansItsBatches) {
  const Store store = capture_of("queue_labels");
  const Slice label = slices(store, category::kLabel, "on the queue").at(0);
  EXPECT_EQ(label.track().info.kind, TrackKind::kQueueLabels);
  EXPECT_EQ(draws_within(store, label), 4U);
}

TEST_P(Content, ObjectNamesNameQueuesBatchesAndPasses) {
  const Store store = capture_of("object_names");
  EXPECT_THAT(names_of(render_passes(store)),
              ElementsAre("Shadows", "G-buffer", "Bloom", "Render pass 64×64"));
  EXPECT_THAT(slices(store, category::kBatch, "Scene").at(0).track().info.group, HasSubstr("Main queue"));
}

TEST_P(Content, APassInPiecesSpansAllItsDraws) {
  const Store store = capture_of("suspend_and_resume");
  const std::vector<Slice> passes = render_passes(store);
  ASSERT_EQ(passes.size(), 3U);
  for (const Slice& pass : passes) EXPECT_EQ(draws_within(store, pass), 9U);
}

TEST_P(Content, EachSubmissionOfOneRecordingHasItsOwnTimes) {
  const Store store = capture_of("resubmit");
  const std::vector<Slice> passes = render_passes(store);
  ASSERT_EQ(passes.size(), 100U);
  for (size_t i = 1; i < passes.size(); ++i) {
    ASSERT_LT(passes[i - 1].time.end, passes[i].time.start);
    ASSERT_EQ(draws_within(store, passes[i]), 3U);
  }
}

TEST_P(Content, ExecutionsThatCannotBeKeptApartAreMarked) {
  const Store store = capture_of("simultaneous_primary");
  std::set<int64_t> starts;
  for (const Slice& pass : render_passes(store)) {
    if (pass.is_marked("coarse") || pass.is_marked("untimed")) continue;
    EXPECT_TRUE(starts.insert(pass.time.start).second) << "Two executions claim the same exact time.";
  }
  // Only the two executions in one batch have an excuse.
  EXPECT_GE(starts.size(), 22U);
}

TEST_P(Content, ALabelThatCannotHaveATimestampOfItsOwnIsMarked) {
  const Store store = capture_of("labels_around_suspension");
  const Slice label = slices(store, category::kLabel, "in the gap").at(0);
  EXPECT_TRUE(label.is_marked("coarse") || label.is_marked("untimed"));
}

TEST_P(Content, EachRecordingThreadHasItsCalls) {
  const Store store = capture_of("threads");
  std::map<uint32_t, int> draws_by_thread;
  for (const Slice& call : slices(store, category::kApi, "vkCmdDraw")) {
    ++draws_by_thread[call.track().info.thread];
  }
  EXPECT_EQ(draws_by_thread.size(), 32U);
  EXPECT_THAT(draws_by_thread, testing::Each(testing::Pair(testing::_, 25)));
}

TEST_P(Content, TwoHundredThousandDrawsInOnePassAreAllListed) {
  const ScenarioRun run = run_scenario(capturing(), {"many_draws"});
  ASSERT_TRUE(ran_cleanly(run));
  expect_complete(take_capture(), run);
}

ON_PLATFORMS(Content, all_platforms());

}  // namespace
}  // namespace sightline::test
