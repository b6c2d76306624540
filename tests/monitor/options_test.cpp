// Options set with real keys, and seen at work in a real program.
#include "base/text.h"
#include "monitor/monitor_session.h"
#include "support/slices.h"

namespace sightline::test {
namespace {

using pb::ipc::STATE_SAVED;
using pb::ipc::TargetStatus;
using testing::Contains;
using testing::HasSubstr;

class OptionsPage : public MonitorSession {
 protected:
  std::vector<std::string> variables_of_cube() const {
    const std::string block = contents_of(concat("/proc/", cube->address().pid, "/environ"));
    const std::vector<std::string_view> entries = split(block, '\0');
    return {entries.begin(), entries.end()};
  }
};

TEST_F(OptionsPage, OutliveTheMonitorAndReachTheProgram) {
  press_for_option({"ctrl+4", "alt+s", "End"}, R"("vsync": "off")");
  set_trace_seconds("0.5");
  press_for_option({"alt+s"}, R"("trace_from_start": true)");
  press_for_option({"alt+g", "Down"}, R"("detail": "draw")");
  press_for_option({"alt+c", "Down"}, R"("calls": "all")");
  set_option('l', "3", R"("flight-seconds": "3")");
  set_option('m', "32", R"("memory": "32")");
  open_options(Section::kMetrics);
  press_for_option({"alt+m", "Down"}, R"("hud": "compact")");
  press_for_option({"alt+1", "Home", "Down"}, R"("hud-metrics": "frame_ms,)");
  set_capture_directory(desktop.scratch().file("elsewhere"));
  quit_monitor();

  open_monitor();
  start_cube(kTraceMode);
  EXPECT_THAT(variables_of_cube(),
              testing::IsSupersetOf({"SIGHTLINE_VSYNC=off", "SIGHTLINE_CALLS=all", "SIGHTLINE_MEMORY=32",
                                     "SIGHTLINE_HUD_METRICS=frame_ms,cpu_busy_ms,draws,gpu_memory_mib"}));
  EXPECT_EQ(cube->target_status().hud_mode(), "compact");
  EXPECT_EQ(cube->target_status().flight_seconds(), 3U);
  const pb::ipc::CaptureStatus first = wait_for_capture(1, STATE_SAVED);
  EXPECT_THAT(first.path(), HasSubstr("/elsewhere/"));
  EXPECT_EQ(first.duration_seconds(), 0.5);
  EXPECT_THAT(names_of(slices(open_capture(first.path()), category::kApi)), Contains("vkCreateInstance"));
}

TEST_F(OptionsPage, AStreamRunsFromLaunchToItsLimit) {
  open_options(Section::kStream);
  press_for_option({"alt+s"}, R"("stream_from_start": true)");
  set_option('l', "20", R"("stream_frames": 20)");
  set_option('z', "7", R"("stream_size_mib": 7)");
  start_cube(kStreamMode);
  const pb::ipc::CaptureStatus stream = wait_for_capture(1, STATE_SAVED);
  EXPECT_EQ(stream.kind(), pb::ipc::KIND_STREAM);
  EXPECT_EQ(whole_frames(open_capture(stream.path())), 20U);
  EXPECT_THAT(variables_of_cube(), Contains(testing::EndsWith("SIZE_LIMIT=7")));
}

TEST_F(OptionsPage, WithTracingOffOnlyMetricsFlow) {
  open_options(Section::kTrace);
  press_for_option({"alt+t"}, R"("tracing": "off")");
  start_cube(kFrameMode);
  press({"F9"});
  wait_for_message("racing is off");
  wait_for_frames(10);
  EXPECT_THAT(capture_files(), testing::IsEmpty());
}

TEST_F(OptionsPage, KeysAndHudChangeInARunningProgram) {
  start_cube(kFrameMode);
  open_options(Section::kShortcuts);
  // Shift+6 must not become "^", and F5 must not start anything.
  press({"alt+c", "space", "ctrl+shift+6", "alt+t", "space", "F5", "alt+s", "space", "Escape"});
  wait_for_status([](const TargetStatus& status) { return status.keys() == "trace=F5,frame=Ctrl+Shift+6"; });
  press_in_cube("ctrl+shift+6");
  EXPECT_EQ(wait_for_capture(1, STATE_SAVED).kind(), pb::ipc::KIND_FRAME);
  EXPECT_EQ(descendants_running("vkcube").size(), 1U);

  open_options(Section::kMetrics);
  press({"alt+m", "Down", "Down"});
  wait_for_status([](const TargetStatus& status) { return status.hud_mode() == "fps"; });

  // A mode that was chosen in the program's window survives other changes.
  press_in_cube("ctrl+F1");
  wait_for_status([](const TargetStatus& status) { return status.hud_mode() == "hidden"; });
  open_options(Section::kShortcuts);
  press({"alt+t", "Tab", "space", "alt+c", "Tab", "Tab", "space"});
  wait_for_status([](const TargetStatus& status) { return status.keys() == "trace="; });
  EXPECT_EQ(cube->target_status().hud_mode(), "hidden");
}

TEST_F(OptionsPage, ATriggerFiresInARunningProgramAndEndsIt) {
  start_cube(kFrameMode);
  open_options(Section::kTriggers);
  press_for_option({"alt+a"}, R"("expression": "")");
  // On the way lies "draws < 5", which holds.
  desktop.type("draws < 5 - 5");
  press({"Return"});
  wait_for_status([](const TargetStatus& status) { return status.triggers() == "draws < 5 - 5"; });
  wait_for_frames(20);
  EXPECT_THAT(capture_files(), testing::IsEmpty());

  press({"Tab", "Tab", "Down", "Down", "Tab", "2", "Tab", "Tab", "space"});
  wait_for_status([](const TargetStatus& status) {
    return status.triggers() == "draws < 5 - 5 then frame cooldown=2 quit";
  });
  press({"shift+Tab", "shift+Tab", "shift+Tab", "shift+Tab", "shift+Tab", "ctrl+a"});
  desktop.type("draws == 1");
  press({"Return"});
  EXPECT_TRUE(wait_until([&] { return descendants_running("vkcube").empty(); }));
  ASSERT_EQ(capture_files().size(), 1U);
  EXPECT_EQ(slices(open_capture(capture_files()[0]), category::kCommand, "vkCmdDraw").size(), 1U);
}

}  // namespace
}  // namespace sightline::test
