#include <gtest/gtest.h>

#include "analysis/frame_statistics.h"
#include "analysis/hitches.h"
#include "analysis/top_slices.h"
#include "capture/store/store_builder.h"

namespace sightline {
namespace {

// Numbered from 2, so that all of them count.
std::vector<Frame> frames_of(const std::vector<double>& milliseconds) {
  std::vector<Frame> frames;
  int64_t time = 0;
  for (const double length : milliseconds) {
    frames.push_back({.number = frames.size() + 2, .cpu = {time, time + static_cast<int64_t>(length * 1e6)}});
    time = frames.back().cpu.end;
  }
  return frames;
}

size_t hitches_with_spike(double usual, double spike, size_t place = 20) {
  std::vector<double> times(41, usual);
  times[place] = spike;
  return find_hitches(frames_of(times)).size();
}

TEST(FrameStatistics, OnePercentLowIsTheRateOfTheSlowestHundredth) {
  std::vector<double> times(991, 10);
  times.insert(times.begin() + 500, 9, 100);
  const FrameStatistics statistics = frame_statistics(frames_of(times));
  EXPECT_NEAR(statistics.low_1pct_fps.value(), 1000.0 / 91, 1e-9);
  EXPECT_NEAR(statistics.avg_fps.value(), 1000 / 10.81, 1e-9);
}

TEST(FrameStatistics, PercentilesAreTimesOfRealFrames) {
  std::vector<double> times;
  for (int ms = 200; ms > 0; --ms) times.push_back(ms);
  const FrameStatistics statistics = frame_statistics(frames_of(times));
  EXPECT_EQ(statistics.p50_ms, 100);
  EXPECT_EQ(statistics.p95_ms, 190);
  EXPECT_EQ(statistics.p99_ms, 198);
  EXPECT_EQ(statistics.max_ms, 200);
}

TEST(FrameStatistics, StartUpAndCutFramesAreCountedButNotMeasured) {
  std::vector<Frame> frames = frames_of({900, 10, 10, 500});
  frames.front().number = 1;
  frames.front().gpu_busy = 800'000'000;
  frames[1].gpu_busy = 4'000'000;
  frames.back().cut = true;
  const FrameStatistics statistics = frame_statistics(frames);
  EXPECT_EQ(statistics.count, 4);
  EXPECT_EQ(statistics.measured, 2);
  EXPECT_EQ(statistics.max_ms, 10);
  EXPECT_EQ(statistics.avg_fps, 100);
  EXPECT_EQ(statistics.mean_gpu_busy_ms, 4);
  EXPECT_EQ(statistics.mean_cpu_busy_ms, std::nullopt);
}

TEST(FrameStatistics, WhatWasNotMeasuredIsAbsent) {
  EXPECT_EQ(frame_statistics(Store()).p50_ms, std::nullopt);
  EXPECT_EQ(frame_statistics(frames_of({0, 0})).avg_fps, std::nullopt);
}

TEST(Hitches, NeedBothTheRatioAndTheMargin) {
  EXPECT_EQ(hitches_with_spike(20, 30), 1);
  EXPECT_EQ(hitches_with_spike(20, 29.9), 0);
  EXPECT_EQ(hitches_with_spike(2, 6), 1);
  EXPECT_EQ(hitches_with_spike(2, 5.9), 0);
}

TEST(Hitches, AreFoundAtEitherEnd) {
  EXPECT_EQ(hitches_with_spike(10, 50, 0), 1);
  EXPECT_EQ(hitches_with_spike(10, 50, 40), 1);
}

TEST(Hitches, ASlowStretchStopsBeingOneWhenItIsMostOfTheNineteen) {
  for (const size_t length : {9, 10}) {
    std::vector<double> times(60, 10);
    times.insert(times.begin() + 30, length, 40);
    EXPECT_EQ(find_hitches(frames_of(times)).size(), length == 9 ? 9 : 0);
  }
}

TEST(Hitches, NameTheirFrameAndSkipStartUp) {
  std::vector<Frame> frames = frames_of({900, 10, 10, 35, 10, 10});
  frames.front().number = 1;
  const std::vector<Hitch> hitches = find_hitches(frames);
  ASSERT_EQ(hitches.size(), 1);
  EXPECT_EQ(hitches[0].index, 3);
  EXPECT_EQ(hitches[0].frame, 5);
  EXPECT_EQ(hitches[0].ms, 35);
  EXPECT_EQ(hitches[0].median_ms, 10);
}

TEST(TopSlices, TotalsByNameAndUntimedSlicesAddNoTime) {
  StoreBuilder builder;
  const TrackId track = builder.add_track({builder.add_process(1, "game")});
  const Argument untimed[] = {{"untimed", true}};
  builder.add_slice(track, {"draw", category::kPass}, {{0, 10}});
  builder.add_slice(track, {"draw", category::kPass}, {{10, 40}});
  builder.add_slice(track, {"draw", category::kPass}, {{50, 50}, untimed});
  builder.add_slice(track, {"draw", category::kApi}, {{60, 900}});
  builder.add_slice(track, {"clear", category::kPass}, {{900, 900}, untimed});
  builder.add_slice(track, {"copy", category::kPass}, {{900, 1000}});
  const Store store = std::move(builder).finish();

  const std::vector<SliceTotals> totals = top_lists(store, 10).front().names;
  ASSERT_EQ(totals.size(), 3);
  EXPECT_EQ(totals[0].name, "copy");
  EXPECT_EQ(totals[1].count, 3);
  EXPECT_EQ(totals[1].untimed, 1);
  EXPECT_EQ(totals[1].total_ns, 40);
  EXPECT_EQ(totals[1].mean_ns, 20);
  EXPECT_EQ(totals[1].max_ns, 30);
  EXPECT_EQ(store.time(totals[1].longest), (Interval{10, 40}));
  EXPECT_EQ(totals[2].total_ns, std::nullopt);
  EXPECT_EQ(top_lists(store, 1).front().names.size(), 1);
}

}  // namespace
}  // namespace sightline
