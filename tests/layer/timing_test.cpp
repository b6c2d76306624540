// GPU times are true: in length, against the program's own timestamps, and in place, against its own clock.
#include <algorithm>

#include "base/os/process.h"
#include "base/text.h"
#include "layer/expectations.h"

namespace sightline::test {
namespace {

enum class Alignment : uint8_t { kCalibrated, kEstimated };

class Timing : public PlatformRig {
 protected:
  // On lavapipe the "GPU" is a thread, which can lose its core between the program's timestamp and ours. That
  // can only shorten the label, so no label may be longer, and most must agree.
  void expect_labels_agree(const Environment& environment) {
    const ScenarioRun run = run_scenario(environment, {"self_timed"});
    ASSERT_TRUE(ran_cleanly(run));
    const Store store = take_capture();
    const std::vector<Slice> labels = slices(store, category::kLabel, "region");
    const std::vector<int64_t> own = run.series("region_ns");
    ASSERT_EQ(labels.size(), own.size());
    std::vector<double> errors;
    for (size_t i = 0; i < own.size(); ++i) {
      errors.push_back(static_cast<double>(labels[i].time.end - labels[i].time.start - own[i]) /
                       static_cast<double>(own[i]));
    }
    std::sort(errors.begin(), errors.end());
    RecordProperty("relative_errors", testing::PrintToString(errors));
    EXPECT_LT(errors.at(errors.size() - 1), 0.02);
    EXPECT_GT(errors[platform() == Platform::kHardware ? 0 : errors.size() / 2], -0.02)
        << testing::PrintToString(errors);
  }

  ScenarioRun expect_order(const Environment& environment, Alignment alignment, int64_t seconds = 1) {
    ScenarioRun run(test::run({scenario_command({"order", concat(seconds)}), environment},
                              kPatience + seconds * os::kSecond));
    EXPECT_TRUE(ran_cleanly(run));
    const Store store = take_capture();
    expect_complete(store, run);
    expect_batches_end_before_their_waits(store);
    const std::vector<Slice> batches = slices(store, category::kBatch);
    const size_t estimated = marked(batches, "estimated_alignment").size();
    if (alignment == Alignment::kEstimated) {
      EXPECT_EQ(estimated, batches.size());
      EXPECT_THAT(store.warnings(), testing::ElementsAre(testing::HasSubstr("is estimated")));
    } else {
      EXPECT_EQ(estimated, 0U);
      expect_work_where_the_program_saw_it(store, run);
    }
    return run;
  }

 private:
  static void expect_batches_end_before_their_waits(const Store& store) {
    const std::vector<Slice> batches = slices(store, category::kBatch);
    const std::vector<Slice> waits = slices(store, category::kApi, "vkWaitForFences");
    ASSERT_EQ(batches.size(), waits.size());
    for (size_t i = 0; i < batches.size(); ++i) {
      ASSERT_LT(batches[i].time.start, batches[i].time.end) << "batch " << i;
      ASSERT_LE(batches[i].time.end, waits[i].time.end) << "batch " << i;
    }
  }

  // These bounds are milliseconds tighter than those that the layer knows and could clamp to.
  static void expect_work_where_the_program_saw_it(const Store& store, const ScenarioRun& run) {
    constexpr int64_t kSlack = 100'000;
    const std::vector<Slice> work = slices(store, category::kCommand, "vkCmdDispatch");
    const std::vector<int64_t> released = run.series("released_ns");
    const std::vector<int64_t> finished = run.series("finished_ns");
    ASSERT_EQ(work.size(), released.size());
    for (size_t i = 0; i < work.size(); ++i) {
      ASSERT_GE(work[i].time.start - released[i], -kSlack) << "batch " << i;
      ASSERT_LE(work[i].time.end - finished[i], kSlack) << "batch " << i;
    }
  }
};

TEST_P(Timing, LabelsAgreeWithTheProgramsTimestampsAtPassDetail) {
  expect_labels_agree(capturing("pass"));
}

TEST_P(Timing, LabelsAgreeWithTheProgramsTimestampsAtDrawDetail) {
  expect_labels_agree(capturing("draw"));
}

// SIGHTLINE_TEST_ORDER_SECONDS=600 makes this the long check.
TEST_P(Timing, SubmitStartEndAndWaitStayInOrder) {
  const auto seconds = parse_number<int64_t>(os::variable("SIGHTLINE_TEST_ORDER_SECONDS"));
  expect_order(capturing(), Alignment::kCalibrated, seconds.value_or(2));
}

ON_PLATFORMS(Timing, all_platforms());

class FakedClock : public Timing {
 protected:
  Environment faking(const Environment& settings) const { return with_shim(capturing(), settings); }
};

TEST_P(FakedClock, ThirtySixBitsWrapDuringTheRun) {
  const ScenarioRun run = expect_order(
      faking({{"SHIM_TIMESTAMP_BITS", "36"}, {"SHIM_WRAP_AFTER_MS", "1500"}}), Alignment::kCalibrated, 3);
  const int64_t wrap = run.series("shim_wrap_ns").at(0);
  EXPECT_GT(run.series("finished_ns").back(), wrap);
}

TEST_P(FakedClock, ThirtySixBitsWrapBeforeTheFirstBatch) {
  expect_order(faking({{"SHIM_TIMESTAMP_BITS", "36"}, {"SHIM_WRAP_AFTER_MS", "1"}}), Alignment::kCalibrated);
}

TEST_P(FakedClock, DurationsSurviveAWrapWithoutCalibration) {
  expect_labels_agree(
      faking({{"SHIM_TIMESTAMP_BITS", "36"}, {"SHIM_WRAP_AFTER_MS", "300"}, {"SHIM_CALIBRATION", "none"}}));
}

// Left uncorrected, either drift would add up to six times the slack.
TEST_P(FakedClock, AFastClockIsFollowed) {
  expect_order(faking({{"SHIM_DRIFT_PPM", "200"}}), Alignment::kCalibrated, 3);
}

TEST_P(FakedClock, ASlowClockIsFollowed) {
  expect_order(faking({{"SHIM_DRIFT_PPM", "-200"}}), Alignment::kCalibrated, 3);
}

TEST_P(FakedClock, CalibrationThatIsTwelveSecondsOffIsMarkedEstimated) {
  expect_order(faking({{"SHIM_CALIBRATION", "offset"}}), Alignment::kEstimated);
}

TEST_P(FakedClock, CalibrationWithAHugeDeviationIsMarkedEstimated) {
  expect_order(faking({{"SHIM_CALIBRATION", "vague"}}), Alignment::kEstimated);
}

TEST_P(FakedClock, NoCalibrationIsMarkedEstimated) {
  expect_order(faking({{"SHIM_CALIBRATION", "none"}, {"SHIM_DRIFT_PPM", "200"}}), Alignment::kEstimated);
}

// The shim makes the clock, so a second driver would show nothing new.
ON_PLATFORMS(FakedClock, std::vector{Platform::kSystem});

}  // namespace
}  // namespace sightline::test
