#include <gmock/gmock.h>

#include <cmath>

#include "analysis/frame_statistics.h"
#include "frame_feed.h"
#include "ipc/live/metric_text.h"
#include "monitor/live/chart_columns.h"

namespace sightline::monitor {
namespace {

using os::kSecond;

class Frames : public testing::Test, protected test::FrameFeed {
 protected:
  std::vector<PassCost> passes_at(int64_t time) const { return metrics.passes(metrics.main_series(), time); }
  // Of ten seconds.
  std::vector<ChartColumn> columns_of(Metric metric, int width, int64_t later = 0) const {
    return chart_columns(frames(), {metric}, {now + later, 10 * kSecond, width});
  }
};

TEST_F(Frames, RateIsFramesOverTimeInTheLastSecond) {
  for (int i = 0; i < 20; ++i) next(100);
  for (int i = 0; i < 25; ++i) {
    next(10);
    next(30);
  }
  send();
  EXPECT_EQ(metrics.latest(Metric::kFps, now), 50);
  EXPECT_EQ(metrics.latest(Metric::kFrameTime, now), 20);
}

TEST_F(Frames, WhatWasNotMeasuredIsAbsentAndNotZero) {
  next(10).set_gpu_busy_ms(4);
  next(10).set_draws(0);
  send();
  EXPECT_EQ(metrics.latest(Metric::kGpuBusy, now), 4);
  EXPECT_EQ(metrics.latest(Metric::kDraws, now), 0);
  EXPECT_EQ(metrics.latest(Metric::kCpuBusy, now), std::nullopt);
}

TEST_F(Frames, StartUpIsLeftOut) {
  next(900).set_number(1);
  next(10);
  send();
  EXPECT_EQ(metrics.latest(Metric::kFrameTime, now), 10);
}

TEST_F(Frames, OldFiguresGoWhenFramesStop) {
  next(10);
  add_pass("Sky", 1, 2);
  send();
  EXPECT_EQ(passes_at(now + kSecond).size(), 1U);
  EXPECT_EQ(metrics.latest(Metric::kFps, now + 5 * kSecond), std::nullopt);
  EXPECT_TRUE(passes_at(now + 5 * kSecond).empty());
}

TEST_F(Frames, AWindowWinsOverSubmitsAndSeriesDoNotMix) {
  for (int i = 0; i < 50; ++i) next(1, 0);
  send();
  EXPECT_EQ(metrics.main_series().window, 0U);
  next(16);
  send();
  EXPECT_EQ(metrics.main_series().window, 1U);
  EXPECT_EQ(metrics.latest(Metric::kFrameTime, now), 16);
}

TEST_F(Frames, HistoryIsBounded) {
  for (int i = 0; i < 600; ++i) {
    next(1000);
    send();
  }
  EXPECT_EQ(frames().size(), 120U);
}

TEST_F(Frames, PassesArePerFrameAndTheDearestComesFirst) {
  for (int i = 0; i < 10; ++i) {
    next(10);
    next(10);
    add_pass("Bloom", 2, 3);
    add_pass("Shadows", 8, 4);
    add_pass("Of another device", 1, 9, 1);
    send();
  }
  const std::vector<PassCost> passes = passes_at(now);
  ASSERT_EQ(passes.size(), 2U);
  EXPECT_EQ(passes[0].name, "Shadows");
  EXPECT_EQ(passes[0].ms_per_frame, 2);
  EXPECT_EQ(passes[0].runs_per_frame, 4);
  EXPECT_EQ(passes[0].ms_per_run, 0.5);
  EXPECT_EQ(passes[1].ms_per_frame, 1.5);
}

TEST_F(Frames, TheChartKeepsAHitchAmongManyFramesToAPixel) {
  for (int i = 0; i < 9000; ++i) next(i == 4321 ? 5 : 1);
  send();
  const std::vector<ChartColumn> columns = columns_of(Metric::kFrameTime, 100);
  EXPECT_LE(columns.size(), 100U);
  EXPECT_EQ(columns.back().right, 100);
  EXPECT_EQ(std::count_if(columns.begin(), columns.end(),
                          [](const ChartColumn& column) { return column.high == 5; }),
            1);
}

TEST_F(Frames, OneGiantFrameDoesNotFlattenTheChart) {
  for (int i = 0; i < 300; ++i) next(i == 100 ? 20 : 10);
  send();
  EXPECT_EQ(axis_range(columns_of(Metric::kFrameTime, 1000)), 20);
  next(900);
  send();
  EXPECT_EQ(axis_range(columns_of(Metric::kFrameTime, 1000)), 30);
}

TEST_F(Frames, ALongFrameIsAsWideAsItLasted) {
  next(2000);
  send();
  const std::vector<ChartColumn> columns = columns_of(Metric::kFrameTime, 100, kSecond);
  ASSERT_EQ(columns.size(), 1U);
  EXPECT_EQ(columns[0].left, 70);
  EXPECT_EQ(columns[0].right, 90);
}

TEST_F(Frames, AFloodOfSubmitsIsBoundedAndSparesAWindowsHistory) {
  for (int i = 0; i < 100; ++i) next(10);
  for (size_t i = 0; i < LiveMetrics::kMostFrames; ++i) next(0.01, 0);
  send();
  EXPECT_EQ(metrics.frames({0, 1}).size(), 100U);
  EXPECT_EQ(metrics.frames({0, 0}).size(), LiveMetrics::kMostFrames - 100);
}

TEST_F(Frames, EndlessWindowsAreBounded) {
  for (uint32_t window = 1; window <= 100; ++window) {
    next(1, window);
    send();
  }
  EXPECT_EQ(metrics.series().size(), LiveMetrics::kMostSeries);
  EXPECT_EQ(metrics.series().back().window, 100U);
}

TEST_F(Frames, NonsenseCountsAsNotMeasured) {
  next(10).set_frame_ms(NAN);
  next(10).set_gpu_busy_ms(-INFINITY);
  add_pass("Sky", 1, NAN);
  send();
  EXPECT_EQ(frames().size(), 1U);
  EXPECT_EQ(metrics.latest(Metric::kGpuBusy, now), std::nullopt);
  EXPECT_TRUE(passes_at(now).empty());
}

TEST_F(Frames, ADipOfTheFrameRateStaysVisibleAndNamesItsFrame) {
  for (int i = 0; i < 9000; ++i) next(i == 4321 ? 5 : 1);
  send();
  std::vector<ChartColumn> columns = columns_of(Metric::kFps, 100);
  std::erase_if(columns, [](const ChartColumn& column) { return column.low == 1000; });
  ASSERT_EQ(columns.size(), 1U);
  EXPECT_EQ(columns[0].low, 200);
  EXPECT_EQ(columns[0].worst->number(), 4323U);
}

TEST_F(Frames, LostFramesAndUnmeasuredValuesAreGaps) {
  next(1000).set_gpu_busy_ms(1);
  lose_frames(50, 2 * kSecond);
  next(1000).set_gpu_busy_ms(1);
  next(1000);
  next(1000).set_gpu_busy_ms(1);
  send();
  const auto spans = [this](Metric metric) {
    std::vector<int> edges;
    for (const ChartColumn& column : columns_of(metric, 10))
      edges.insert(edges.end(), {column.left, column.right});
    return edges;
  };
  EXPECT_THAT(spans(Metric::kFrameTime), testing::ElementsAre(4, 5, 7, 8, 8, 9, 9, 10));
  EXPECT_THAT(spans(Metric::kGpuBusy), testing::ElementsAre(4, 5, 7, 8, 9, 10));
}

TEST_F(Frames, ARareEventSetsItsChartsAxis) {
  for (int i = 0; i < 300; ++i) next(10).set_pipelines(i == 100 ? 7 : 0);
  send();
  EXPECT_EQ(axis_range(columns_of(Metric::kPipelines, 1000)), 7);
}

TEST_F(Frames, TheHistogramHoldsEveryFrameAndTheLastBinTheGiants) {
  for (int i = 0; i < 1000; ++i) next(i < 9 ? 100 : 10);
  send();
  const FrameStatistics statistics = statistics_since(frames(), 0);
  EXPECT_NEAR(*statistics.low_1pct_fps, 11.0, 0.05);
  const Histogram histogram = frame_time_histogram(frames(), 0, *statistics.p99_ms);
  EXPECT_EQ(histogram.counts.at(static_cast<size_t>(10 / histogram.bin_ms)), 991U);
  EXPECT_EQ(histogram.counts.back(), 9U);
}

TEST(MetricText, ARareEventDoesNotRoundToZero) {
  EXPECT_EQ(format_metric(Metric::kPipelines, 0.002), "0.002");
  EXPECT_EQ(format_metric(Metric::kDraws, 100), "100");
  EXPECT_EQ(format_metric(Metric::kDraws, 0), "0");
  EXPECT_EQ(format_metric(Metric::kFps, std::nullopt), "n/a");
}

}  // namespace
}  // namespace sightline::monitor
