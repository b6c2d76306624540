// Batches as packets: their waits, the queue's depth and its utilisation.
#include <gmock/gmock.h>

#include "capture/store/store_builder.h"
#include "capture/timeline/queue_load.h"
#include "layer/rig.h"

namespace sightline::test {
namespace {

using testing::ElementsAre;
using testing::Pair;

constexpr int64_t kMs = os::kMillisecond;

std::vector<std::pair<int64_t, double>> samples_in_ms(const Store& store, std::string_view name) {
  std::vector<std::pair<int64_t, double>> found;
  for (const Track& track : store.tracks()) {
    if (track.info.name != name) continue;
    for (size_t i = 0; i < track.counter.size(); ++i)
      found.emplace_back(track.counter.time(i) / kMs, track.counter.value(i));
  }
  return found;
}

// Each is a submit, a start and an end, in milliseconds.
Store load_of(const std::vector<std::array<int64_t, 3>>& batches, bool is_estimated = false) {
  StoreBuilder builder;
  QueueLoad load(builder, {.process = builder.add_process(1, "game"), .name = "queue 0.0"});
  uint64_t submission = 0;
  for (const auto& [submitted, start, end] : batches)
    load.add_batch(++submission, submitted * kMs, {start * kMs, end * kMs}, is_estimated);
  load.finish();
  return std::move(builder).finish();
}

TEST(QueueLoad, CountsBatchesFromSubmitToEnd) {
  const Store store = load_of({{0, 1, 10}, {2, 10, 20}, {30, 30, 40}});
  EXPECT_THAT(samples_in_ms(store, "Depth of queue 0.0"),
              ElementsAre(Pair(0, 1), Pair(2, 2), Pair(10, 1), Pair(20, 0), Pair(30, 1), Pair(40, 0)));
  const std::vector<Slice> waits = slices(store, category::kQueued);
  ASSERT_EQ(waits.size(), 2U);
  EXPECT_EQ(waits[1].time, (Interval{2 * kMs, 10 * kMs}));
  EXPECT_EQ(waits[1].argument<int64_t>("submission"), 2);
}

TEST(QueueLoad, TakesTheUnionOfWorkAndSpansLongStretchesWithOneSample) {
  const Store store = load_of({{0, 0, 30}, {0, 20, 50}, {0, 1080, 2025}, {0, 2040, 2050}});
  EXPECT_THAT(samples_in_ms(store, "Utilisation of queue 0.0"),
              ElementsAre(Pair(0, 50), Pair(100, 0), Pair(1000, 20), Pair(1100, 100), Pair(2000, 70)));
}

TEST(QueueLoad, ShowsNoWaitThatIsOnlyAnEstimate) {
  EXPECT_TRUE(slices(load_of({{0, 5, 10}}, true), category::kQueued).empty());
}

TEST(QueueLoad, KeepsAFloodOfSubmitsToAFewRows) {
  std::vector<std::array<int64_t, 3>> batches;
  for (int64_t i = 0; i < 1000; ++i) batches.push_back({i, 2000 + i, 2001 + i});
  const Store store = load_of(batches);
  EXPECT_EQ(slices(store, category::kQueued).size(), 16U);
  EXPECT_THAT(samples_in_ms(store, "Depth of queue 0.0"), testing::Contains(Pair(999, 1000)));
}

using Packets = PlatformRig;

TEST_P(Packets, WaitFromTheirSubmitUntilTheirSemaphoreLetsThemStart) {
  const ScenarioRun outcome = run_scenario(capturing("pass"), {"order"});
  ASSERT_TRUE(ran_cleanly(outcome));
  const Store store = take_capture();
  const std::vector<int64_t> released = outcome.series("released_ns");
  const std::vector<Slice> batches = slices(store, category::kBatch);
  const std::vector<Slice> submits = slices(store, category::kApi, "vkQueueSubmit");
  const std::vector<Frame>& frames = store.main_frames()->frames;
  const std::vector<Slice> waits = slices(store, category::kQueued);
  ASSERT_FALSE(waits.empty());
  for (const Slice& wait : waits) {
    const auto place = static_cast<size_t>(wait.argument<int64_t>("submission").value_or(0) - 1);
    EXPECT_EQ(wait.time, (Interval{submits.at(place).time.start, batches.at(place).time.start}));
    EXPECT_GT(wait.time.end, released.at(place) - kMs);
    EXPECT_EQ(frames.at(place).gpu_latency, wait.time.duration());
  }
}

ON_PLATFORMS(Packets, platforms_for_slow_tests());

}  // namespace
}  // namespace sightline::test
