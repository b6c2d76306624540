// Vsync, refresh rates and display times.
#include <gmock/gmock.h>

#include "analysis/run_verdict.h"
#include "base/text.h"
#include "layer/rig.h"
#include "support/virtual_display.h"

namespace sightline::test {
namespace {

class Display : public Rig {
 protected:
  ScenarioRun present(Environment environment, std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(),
                     {test_program("sightline-window"), "width=64", "height=64", "rest_us=0"});
    environment["DISPLAY"] = display_.name();
    ScenarioRun outcome(run({arguments, environment, scratch().path()}));
    EXPECT_TRUE(ran_cleanly(outcome));
    return outcome;
  }
  Environment with_vsync() const {
    return with_shim(validated(capturing("pass")), {{"SHIM_REFRESH_HZ", "8"}});
  }
  void xrandr(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), "xrandr");
    const Outcome outcome = run({arguments, with(bare(), {{"DISPLAY", display_.name()}})});
    ASSERT_EQ(outcome.status, 0) << outcome;
  }

  static void expect_flips(const Store& store, const ScenarioRun& outcome) {
    const std::vector<int64_t> flips = outcome.series("shim_flip_ns");
    const std::vector<Slice> shown = slices(store, category::kDisplay);
    ASSERT_GE(shown.size(), flips.size() - 3);
    for (size_t i = 0; i < shown.size(); ++i) {
      EXPECT_EQ(shown[i].name, concat("Frame ", i + 1));
      EXPECT_EQ(shown[i].time, (Interval{flips[i], flips[i + 1]}));
      EXPECT_GT(shown[i].argument<double>("present_to_display_ms"), 0);
    }
  }

 private:
  VirtualDisplay display_{640, 480};
};

TEST_F(Display, ThatSetsThePaceMakesFramesVsyncBound) {
  const ScenarioRun outcome = present(with_vsync(), {"frames=16"});
  const Store store = take_capture();
  const RunVerdict found = verdict_of_run(store.main_frames()->frames);
  EXPECT_EQ(found.verdict, Verdict::kVsync) << found.evidence;
  EXPECT_GT(found.budget.display_wait_ms, found.budget.cpu_busy_ms);
  EXPECT_EQ(store.fact("Present mode"), "FIFO (vsync)");
  EXPECT_EQ(store.fact("Refresh rate"), "8.0 Hz");
  expect_flips(store, outcome);
}

TEST_F(Display, TimesStillReachAProgramThatAsksForThem) {
  const ScenarioRun outcome = present(with_vsync(), {"frames=6", "timing=1"});
  const std::vector<int64_t> ids = outcome.series("shown_id");
  ASSERT_GE(ids.size(), 5U);
  EXPECT_THAT(std::span(ids).first(5), testing::ElementsAre(1000, 1001, 1002, 1003, 1004));
  expect_flips(take_capture(), outcome);
}

TEST_F(Display, DoesNotExplainAFrameLimiter) {
  present(capturing("pass"), {"frames=10", "rest_us=100000"});
  const Store store = take_capture();
  const RunVerdict found = verdict_of_run(store.main_frames()->frames);
  EXPECT_EQ(found.verdict, Verdict::kIdle) << found.evidence;
  EXPECT_TRUE(slices(store, category::kDisplay).empty());
}

TEST_F(Display, ModeIsTheOneThatWasForced) {
  present(with(capturing("pass"), {{"SIGHTLINE_VSYNC", "off"}}), {"frames=3"});
  EXPECT_EQ(take_capture().fact("Present mode"), "Immediate (no vsync)");
}

TEST_F(Display, RateComesFromTheXServer) {
  present(capturing("pass"), {"frames=3"});
  EXPECT_EQ(take_capture().fact("Refresh rate"), std::nullopt) << "Xvfb's own mode has no clock.";
  // 36 MHz over 800 by 600 pixels.
  xrandr({"--newmode", "test", "36", "640", "656", "720", "800", "480", "481", "484", "600"});
  xrandr({"--addmode", "screen", "test"});
  xrandr({"--output", "screen", "--mode", "test"});
  for (const char* library : {"xlib=0", "xlib=1"}) {
    present(capturing("pass"), {"frames=3", library});
    EXPECT_EQ(take_capture().fact("Refresh rate"), "75.0 Hz") << library;
  }
}

using WaylandDisplay = Rig;

TEST_F(WaylandDisplay, RateComesFromTheCompositor) {
  const Environment environment = with(capturing("pass"), {{"WAYLAND_DISPLAY", "wayland"}});
  const Child compositor(
      {{"weston", "--backend=headless-backend.so", "--socket=wayland", "--idle-time=0", "--no-config"},
       bare()});
  ASSERT_TRUE(wait_until([&] { return os::exists(environment.at("XDG_RUNTIME_DIR") + "/wayland"); }));
  // The layer waits only briefly for a compositor, and this one is still starting.
  EXPECT_TRUE(wait_until([&] {
    return ran_cleanly(run({{"vkcube-wayland", "--c", "2"}, environment, scratch().path()})) &&
           take_capture().fact("Refresh rate") == "60.0 Hz";
  }));
}

}  // namespace
}  // namespace sightline::test
