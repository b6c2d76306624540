#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "capture/export.h"
#include "capture/store/store_builder.h"
#include "samples.h"
#include "store/capture_generator.h"
#include "support/scratch.h"
#include "support/slices.h"
#include "traces.h"

namespace sightline::test {
namespace {

using testing::ElementsAre;

class RoundTrip : public testing::TestWithParam<std::string> {
 protected:
  std::string exported(const Store& store, std::optional<Interval> range = std::nullopt) const {
    const std::string path = scratch_.file("out." + GetParam());
    Progress progress;
    const Status written = export_capture(store, path, range, progress);
    EXPECT_TRUE(written) << written.error().message;
    EXPECT_EQ(progress.fraction, 1);
    return contents_of(path);
  }

  void expect_the_same_again(const Store& store) const {
    const Lines before = store_lines(store);
    const Lines after = store_lines(open_trace(exported(store)));
    for (size_t i = 0; i < std::min(before.size(), after.size()); ++i)
      ASSERT_EQ(after[i], before[i]) << "line " << i;
    EXPECT_EQ(after.size(), before.size());
  }

  const ScratchDirectory& scratch() const { return scratch_; }

 private:
  ScratchDirectory scratch_;
};

TEST_P(RoundTrip, KeepsAwkwardNamesOverlapsArrowsCountersAndFrames) {
  const Store store = awkward_store();
  ASSERT_EQ(store.flows().size(), 3U);
  expect_the_same_again(store);
}

TEST_P(RoundTrip, KeepsACaptureWithItsFrames) {
  ASSERT_TRUE(benchmark::generate_capture(scratch().file("game.sltrace"), 10'000));
  const Store store = open_capture(scratch().file("game.sltrace"));
  ASSERT_GT(store.main_frames()->frames.size(), 2U);
  ASSERT_FALSE(store.flows().empty());
  expect_the_same_again(store);
}

TEST_P(RoundTrip, KeepsAnAndroidTraceWithoutDerivingItsFramesTwice) {
  expect_the_same_again(open_trace(android_game(5)));
}

TEST_P(RoundTrip, KeepsNanosecondsSince1970AndMendsBadText) {
  const Store store = open_trace(instant_at(1'712'195'495'505'583'001, 1, "a\xFF") +
                                 instant_at(1'712'195'495'505'583'002, 1, "b"));
  EXPECT_THAT(slice_lines(open_trace(exported(store))),
              ElementsAre("a� @1712195495505583001", "b @1712195495505583002"));
}

TEST_P(RoundTrip, KeepsAnEmptyCaptureEmpty) {
  EXPECT_EQ(open_trace(exported(StoreBuilder().finish())).slice_count(), 0U);
}

TEST_P(RoundTrip, ARangeHoldsWholeSlicesAndOnlyArrowsBetweenThem) {
  const Store part = open_trace(exported(open_trace(android_game(4)), Interval{1250, 1500}));
  EXPECT_THAT(slice_lines(part), ElementsAre("Frame 2 900..1900", "Draw 1100..1400", "Frame 2 1300..1800",
                                             "Binning 1300..1600"));
  EXPECT_THAT(arrow_lines(part), testing::IsEmpty());
  EXPECT_THAT(part.warnings(), testing::IsEmpty());
  EXPECT_EQ(part.main_frames()->frames.size(), 1U);

  EXPECT_THAT(arrow_lines(open_trace(exported(open_trace(android_game(4)), Interval{1200, 1500}))),
              ElementsAre("vkQueueSubmit>Binning"));
}

TEST_P(RoundTrip, ARangeHoldsTheCounterValuesAtItsEdges) {
  EXPECT_THAT(counter_lines(open_trace(exported(awkward_store(), Interval{500, 1500}))),
              ElementsAre(testing::EndsWith("[%] 1000=1000.1 1500=2000.1"), "level [] 500=0 1000=1000"));
}

INSTANTIATE_TEST_SUITE_P(Formats, RoundTrip, testing::Values("json", "pftrace"),
                         [](const auto& format) { return format.param; });

}  // namespace
}  // namespace sightline::test
