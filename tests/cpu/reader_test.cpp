// From the kernel's records to tracks and figures, with made-up times.
#include <gmock/gmock.h>

#include "analysis/flame_graph.h"
#include "capture/store/store_builder.h"
#include "capture/timeline/interpreter.h"
#include "cpu/track_figures.h"
#include "layer/cpu/stack_run.h"
#include "layer/cpu/thread_turns.h"

namespace sightline::test {
namespace {

class CpuTracks : public testing::Test, public layer::CpuOutput {
 protected:
  const Store& finish() {
    interpreter_.finish();
    return store_ = std::move(builder_).finish();
  }

  std::vector<std::string> listed(std::string_view category) const {
    std::vector<std::string> lines;
    for (const Slice& slice : slices(store_, category))
      lines.push_back(concat(slice.name, " ", slice.time.start, "-", slice.time.end));
    return lines;
  }

  static layer::NamedStack stack_of(std::string_view functions) {
    layer::NamedStack stack;
    for (const std::string_view name : split(functions, ' '))
      stack.push_back(std::make_shared<layer::CodeName>(layer::CodeName{std::string(name), "game"}));
    return stack;
  }

 private:
  void write(const NamedEvent& named) override { interpreter_.add_events({&named, 1}); }

  StoreBuilder builder_;
  Interpreter interpreter_{builder_, Interpreter::Source::kWholeFile};
  Store store_;
};

TEST_F(CpuTracks, TellPreemptionFromSleepAndInventNothingAcrossALoss) {
  using Switch = os::PerfListener::Switch;
  layer::ThreadTurns turns(7, 100, *this);
  turns.describe("render", false);
  turns.add_switch(110, 3, Switch::kPreempted);
  turns.add_switch(120, 1, Switch::kIn);
  turns.add_switch(130, 1, Switch::kAsleep);
  turns.add_switch(140, 1, Switch::kIn);
  turns.add_loss(170, 12);
  turns.add_switch(171, 1, Switch::kPreempted);
  turns.write_until(180);
  const Store& store = finish();
  EXPECT_THAT(listed("sched.state"), testing::ElementsAre("Running 100-110", "Waiting for a core 110-120",
                                                          "Running 120-130", "Waiting for a core 171-180"));
  EXPECT_THAT(listed(category::kLost), testing::ElementsAre("Not recorded 140-170"));
  EXPECT_EQ(slices(store, "sched").front().track().info.name, "CPU 3");
  EXPECT_EQ(slices(store, "sched").back().track().info.name, "CPU 1");
}

TEST_F(CpuTracks, JoinSamplesAndCountARecursionOnce) {
  layer::StackRun run(7, 10, 0);
  run.add(110, stack_of("main walk walk"), *this);
  run.add(122, stack_of("main walk"), *this);
  run.add(129, stack_of("main draw"), *this);
  run.add(200, stack_of("main draw"), *this);
  run.write(*this);
  const Store& store = finish();
  EXPECT_THAT(listed("sample"), testing::ElementsAre("main 100-130", "walk 100-120", "walk 100-110",
                                                     "draw 120-130", "main 190-200", "draw 190-200"));
  Progress progress;
  const auto figures = [&](const Scope& scope) {
    std::vector<std::string> lines;
    const SampledFunctions hottest = *hottest_functions(store, scope, 10, progress);
    for (const SampledFunction& function : hottest.functions)
      lines.push_back(concat(function.name, " ", function.self_ns, " of ", function.total_ns));
    return lines;
  };
  EXPECT_THAT(figures({}), testing::ElementsAre("draw 20 of 20", "walk 20 of 20", "main 0 of 40"));
  EXPECT_THAT(figures({Interval{105, 125}}),
              testing::ElementsAre("walk 15 of 15", "draw 5 of 5", "main 0 of 20"));
  EXPECT_EQ(sampled_flame_graph(store, {}, 100, progress)->nodes.front().total_ns, 40);
  EXPECT_EQ(flame_graph(store, {}, 100, progress)->nodes.front().total_ns, 0);
}

TEST_F(CpuTracks, MoveALongWaitBackToWhereItBegan) {
  add(cpu_event::kThreadLoad, {10'000, 20'000}, 7, 0, 4000, {"io"});
  add(cpu_event::kThreadLoad, {40'000, 50'000}, 7, 31, 2000, {"render"});
  const Store& store = finish();
  EXPECT_DOUBLE_EQ(loaded_ns(store, "render 7 running"), 6000);
  EXPECT_DOUBLE_EQ(loaded_ns(store, "render 7 waiting for a core"), 31'000);
  const Counter& waiting = store.tracks().back().counter;
  EXPECT_EQ(waiting.value(*waiting.sample_at(15'000)), 30);
  EXPECT_EQ(waiting.value(*waiting.sample_at(30'000)), 100);
  EXPECT_EQ(waiting.value(*waiting.sample_at(45'000)), 80);
}

TEST_F(CpuTracks, LoseNoWaitOfAThreadThatNeverSleeps) {
  add(cpu_event::kThreadLoad, {10'000, 20'000}, 7, 0, 1000, {"render"});
  add(cpu_event::kThreadLoad, {30'000, 40'000}, 7, 20, 1000, {"render"});
  add(cpu_event::kThreadLoad, {40'000, 50'000}, 7, 17, 1000, {"render"});
  EXPECT_DOUBLE_EQ(loaded_ns(finish(), "render 7 waiting for a core"), 37'000);
}

TEST_F(CpuTracks, ShowNoWaitsThatTheKernelDidNotCount) {
  add(cpu_event::kThreadLoad, {10, 20}, 7, cpu_event::kUnknownWait, 5, {"render"});
  EXPECT_THAT(describe_tracks(finish()), testing::ElementsAre(testing::HasSubstr("render 7 running")));
}

TEST_F(CpuTracks, KeepLoadsInRangeWhateverTheFileSays) {
  const int64_t times[] = {INT64_MIN, -1, 0, 1, INT64_MAX};
  for (uint8_t kind = cpu_event::kRan; kind <= cpu_event::kCoreLoad; ++kind) {
    for (const int64_t start : times) {
      for (const int64_t end : times) {
        for (const uint32_t subject : {0U, UINT32_MAX - 1})
          add(kind, {start, end}, UINT32_MAX, subject, UINT64_MAX, {});
      }
    }
  }
  size_t samples = 0;
  for (const Track& track : finish().tracks()) {
    for (size_t i = 0; i < track.counter.size(); ++i, ++samples)
      EXPECT_THAT(track.counter.value(i), testing::AllOf(testing::Ge(0), testing::Le(100)));
  }
  EXPECT_GT(samples, 0U);
}

}  // namespace
}  // namespace sightline::test
