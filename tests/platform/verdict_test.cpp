// Programs with planted bottlenecks, under the real layer.
#include <gmock/gmock.h>

#include "analysis/run_verdict.h"
#include "base/os/thread_schedule.h"
#include "base/text.h"
#include "layer/rig.h"

namespace sightline::test {
namespace {

class Planted : public PlatformRig {
 protected:
  RunVerdict verdict_for(const char* cause, const char* frames = "10") {
    const Outcome outcome =
        run({{test_program("sightline-bound"), cause, frames}, capturing("pass"), scratch().path()});
    EXPECT_TRUE(ran_cleanly(outcome));
    const Store store = take_capture();
    return verdict_of_run(store.main_frames()->frames);
  }
};

TEST_P(Planted, HeavyShaderIsGpuBound) {
  const RunVerdict found = verdict_for("gpu");
  EXPECT_EQ(found.verdict, Verdict::kGpu) << found.evidence;
  EXPECT_LT(found.budget.cpu_busy_ms, found.budget.gpu_busy_ms) << "Time in the fence wait is not CPU work.";
}

TEST_P(Planted, BusyLoopIsCpuBound) {
  const RunVerdict found = verdict_for("cpu");
  EXPECT_EQ(found.verdict, Verdict::kCpu) << found.evidence;
}

TEST_P(Planted, SleepIsIdle) {
  if (!os::thread_cpu_clock_is_fine()) GTEST_SKIP() << "This kernel does not tell sleep from work.";
  const RunVerdict found = verdict_for("sleep");
  EXPECT_EQ(found.verdict, Verdict::kIdle) << found.evidence;
  EXPECT_GT(found.budget.sleep_ms, 70);
}

TEST_P(Planted, SleepingUntilABusyWorkerIsDoneIsCpuBound) {
  if (!os::exists("/proc/self/schedstat")) GTEST_SKIP() << "This kernel keeps no scheduling statistics.";
  const RunVerdict found = verdict_for("worker", "14");
  EXPECT_EQ(found.verdict, Verdict::kCpu) << found.evidence;
}

ON_PLATFORMS(Planted, platforms_for_slow_tests());

using LeakedDevice = PlatformRig;

TEST_P(LeakedDevice, IsLeftAloneOnceItsInstanceHasGone) {
  if (const auto reason =
          reason_to_skip(ScenarioRun(run({{test_program("sightline-bound"), "leak"}, bare()}))))
    GTEST_SKIP() << *reason;
  EXPECT_TRUE(ran_cleanly(run(
      {{test_program("sightline-bound"), "leak"}, with(capturing("pass"), {{"MALLOC_PERTURB_", "165"}})})));
  EXPECT_EQ(slices(take_capture(), category::kApi, "vkCreateDevice").size(), 1U);
}

ON_PLATFORMS(LeakedDevice, platforms_for_slow_tests());

using LiveVerdict = Rig;

TEST_F(LiveVerdict, ComesWithEachWatchedFrame) {
  const Child program({{test_program("sightline-bound"), "gpu", "100000"}, idle(), scratch().path()});
  ASSERT_TRUE(wait_until([&] { return !files_ending(runtime_directory(), ".sock").empty(); }));
  const Child watcher(
      {{product_program("sightline"), "watch", std::to_string(program.pid()), "--json"}, bare()});
  EXPECT_TRUE(watcher.wait_for_output(R"("verdict":"gpu")")) << watcher.out() << watcher.err();
  for (const char* metric : {"gpu_latency_ms", "gpu_fps", "sleep_ms"}) {
    EXPECT_TRUE(wait_until([&] {
      return testing::Value(watcher.out(), testing::ContainsRegex(concat(metric, "\":[0-9]")));
    })) << metric
        << watcher.out();
  }
  EXPECT_THAT(watcher.out(), testing::HasSubstr(R"("refresh_hz":null)"));
}

}  // namespace
}  // namespace sightline::test
