#include <gmock/gmock.h>

#include "ipc/protocol.pb.h"
#include "monitor/live/chart_columns.h"

namespace sightline::monitor {
namespace {

using os::kMillisecond;
using os::kSecond;

// Feeds frames back to back, one to an update.
class Frames : public testing::Test {
 protected:
  pb::ipc::FrameMetrics& next(double milliseconds, uint32_t window = 1) {
    now += static_cast<int64_t>(milliseconds * kMillisecond);
    pb::ipc::FrameMetrics& frame = *update.add_frames();
    frame.set_number(++number);
    frame.set_window(window);
    frame.set_end_ns(now);
    frame.set_frame_ms(milliseconds);
    return frame;
  }
  void add_pass(const char* name, uint32_t count, double milliseconds) {
    pb::ipc::PassTotal& pass = *update.add_passes();
    pass.set_name(name);
    pass.set_count(count);
    pass.set_gpu_ms(milliseconds);
  }
  void send() { metrics.add(std::exchange(update, {}), now); }

  LiveMetrics metrics;
  pb::ipc::Metrics update;
  int64_t now = 100 * kSecond;
  uint64_t number = 1;
};

TEST_F(Frames, RateIsFramesOverTimeInTheLastSecond) {
  for (int i = 0; i < 20; ++i) next(100);
  for (int i = 0; i < 25; ++i) {
    next(10);
    next(30);
  }
  send();
  EXPECT_EQ(metrics.current(now).fps, 50);
  EXPECT_EQ(metrics.current(now).frame_ms, 20);
}

TEST_F(Frames, WhatWasNotMeasuredIsAbsentAndNotZero) {
  next(10).set_gpu_busy_ms(4);
  next(10).set_draws(0);
  send();
  const CurrentMetrics current = metrics.current(now);
  EXPECT_EQ(current.gpu_busy_ms, 4);
  EXPECT_EQ(current.draws, 0);
  EXPECT_EQ(current.cpu_busy_ms, std::nullopt);
}

TEST_F(Frames, StartUpIsLeftOut) {
  next(900).set_number(1);
  next(10);
  send();
  EXPECT_EQ(metrics.current(now).frame_ms, 10);
}

TEST_F(Frames, OldFiguresGoWhenFramesStop) {
  next(10);
  add_pass("Sky", 1, 2);
  send();
  EXPECT_EQ(metrics.passes(now + kSecond).size(), 1U);
  EXPECT_EQ(metrics.current(now + 5 * kSecond).fps, std::nullopt);
  EXPECT_TRUE(metrics.passes(now + 5 * kSecond).empty());
}

TEST_F(Frames, AWindowWinsOverSubmitsAndSeriesDoNotMix) {
  for (int i = 0; i < 50; ++i) next(1, 0);
  send();
  EXPECT_TRUE(metrics.submits_delimit_frames());
  next(16);
  send();
  EXPECT_FALSE(metrics.submits_delimit_frames());
  EXPECT_EQ(metrics.current(now).frame_ms, 16);
}

TEST_F(Frames, HistoryIsBounded) {
  for (int i = 0; i < 600; ++i) {
    next(100);
    send();
  }
  EXPECT_EQ(metrics.frames().size(), 100U);
}

TEST_F(Frames, PassesArePerFrameAndTheDearestComesFirst) {
  for (int i = 0; i < 10; ++i) {
    next(10);
    next(10);
    add_pass("Bloom", 2, 3);
    add_pass("Shadows", 8, 4);
    send();
  }
  const std::vector<PassCost> passes = metrics.passes(now);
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
  const std::vector<ChartColumn> columns = chart_columns(metrics.frames(), now, 100);
  EXPECT_LE(columns.size(), 100U);
  EXPECT_EQ(columns.back().right, 100);
  EXPECT_EQ(std::count_if(columns.begin(), columns.end(),
                          [](const ChartColumn& column) { return column.frame.frame_ms == 5; }),
            1);
}

TEST_F(Frames, OneGiantFrameDoesNotFlattenTheChart) {
  for (int i = 0; i < 300; ++i) next(i == 100 ? 20 : 10);
  send();
  EXPECT_EQ(axis_range(chart_columns(metrics.frames(), now, 1000)), 20);
  next(900);
  send();
  EXPECT_EQ(axis_range(chart_columns(metrics.frames(), now, 1000)), 30);
}

TEST_F(Frames, ALongFrameIsAsWideAsItLasted) {
  next(2000);
  send();
  const std::vector<ChartColumn> columns = chart_columns(metrics.frames(), now + kSecond, 100);
  ASSERT_EQ(columns.size(), 1U);
  EXPECT_EQ(columns[0].left, 70);
  EXPECT_EQ(columns[0].right, 90);
}

}  // namespace
}  // namespace sightline::monitor
