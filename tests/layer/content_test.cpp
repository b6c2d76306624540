// What a capture says about labels, names, passes and threads.
#include <algorithm>
#include <set>

#include "layer/expectations.h"

namespace sightline::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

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

TEST_P(Content, EachExecutionOfASimultaneousBufferHasItsOwnTimes) {
  const Store store = capture_of("simultaneous_primary");
  std::set<int64_t> starts;
  for (const Slice& pass : render_passes(store)) {
    if (pass.is_marked("coarse") || pass.is_marked("untimed")) continue;
    EXPECT_TRUE(starts.insert(pass.time.start).second) << "Two executions claim the same exact time.";
  }
  EXPECT_EQ(starts.size(), 24U);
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

ON_PLATFORMS(Content, all_platforms());

class HugeFrame : public PlatformRig {};

TEST_P(HugeFrame, TwoHundredThousandDrawsInOnePassAreAllListed) {
  const ScenarioRun run = run_scenario(capturing(), {"many_draws"});
  ASSERT_TRUE(ran_cleanly(run));
  expect_complete(take_capture(), run);
}

ON_PLATFORMS(HugeFrame, platforms_for_slow_tests());

}  // namespace
}  // namespace sightline::test
