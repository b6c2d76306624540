// A loaded machine adds hitches of its own, so these look only at the planted one.
#include "findings/planted.h"

#include "analysis/conclusions.h"
#include "base/text.h"
#include "layer/rig.h"

namespace sightline::test {
namespace {

class Planted : public Rig {
 protected:
  void play(const std::string& plant) {
    // Without the scheduler's events, since on a crowded machine the lack of a core would be a true cause.
    const Environment settings{{"SIGHTLINE_LIBRARY", build_path("lib/libVkLayer_sightline.so")},
                               {"SIGHTLINE_CPU", "off"}};
    const Outcome outcome = run({{PLANTED_PROGRAM, plant}, with(capturing("pass"), settings)});
    ASSERT_TRUE(ran_cleanly(outcome));
    store = take_capture();
    hitches = find_hitches(store);
    conclusions = conclude(store, hitches);
  }

  // "KIND|NAME|SENTENCE" of the longest hitch in the planted frame or the few that follow it.
  std::string cause_within(uint64_t later_frames = 0) const {
    std::optional<size_t> longest;
    for (size_t i = 0; i < hitches.size(); ++i) {
      if (hitches[i].frame < kPlantedFrame || hitches[i].frame > kPlantedFrame + later_frames) continue;
      if (!longest || hitches[i].ms > hitches[*longest].ms) longest = i;
    }
    if (!longest) return "There is no such hitch.";
    const HitchCause& cause = conclusions.causes[*longest];
    return concat(name_of(cause.kind), "|", cause.name, "|", cause.sentence);
  }

  std::vector<std::string_view> found() const {
    std::vector<std::string_view> keys;
    for (const Finding& finding : conclusions.findings.value()) keys.push_back(finding.key);
    return keys;
  }

  Store store;
  std::vector<Hitch> hitches;
  Conclusions conclusions;
};

TEST_F(Planted, CompileIsNamedAndFoundInsideAFrame) {
  play("compile");
  EXPECT_THAT(cause_within(), testing::StartsWith("compile|Water and 399 more|"));
  EXPECT_THAT(found(), testing::Contains("pipeline_creation"));
}

TEST_F(Planted, AllocationIsNamed) {
  play("allocation");
  EXPECT_THAT(cause_within(), testing::StartsWith("allocation|Terrain|"));
}

TEST_F(Planted, SlowPassIsBlamedForTheWaitInALaterFrame) {
  play("pass");
  EXPECT_THAT(cause_within(3), testing::StartsWith("gpu_pass|Shadows|"));
}

TEST_F(Planted, WaitIsBlamedWhenTheGpuIsNot) {
  play("wait");
  EXPECT_THAT(cause_within(), testing::StartsWith("wait|vkWaitSemaphores|"));
}

TEST_F(Planted, TaskIsNamed) {
  play("task");
  EXPECT_THAT(cause_within(), testing::StartsWith("task|Pathfinding|"));
}

TEST_F(Planted, SleepIsNotTakenForWork) {
  play("sleep");
  EXPECT_THAT(cause_within(), testing::StartsWith("sleep||"));
}

TEST_F(Planted, TurnsAndWaitIdleAreFound) {
  play("turns");
  EXPECT_THAT(found(), testing::ElementsAre("taking_turns", "wait_idle"));
}

TEST_F(Planted, IdleGpuIsFound) {
  play("gaps");
  EXPECT_THAT(found(), testing::ElementsAre("gpu_idle"));
}

TEST_F(Planted, SmallSubmitsAreFound) {
  play("small");
  EXPECT_THAT(found(), testing::Contains("small_submits"));
}

TEST_F(Planted, NothingIsFoundInAHealthyProgram) {
  play("healthy");
  EXPECT_THAT(found(), testing::IsEmpty());
}

}  // namespace
}  // namespace sightline::test
