// The whole path through the real windows: Start, capture, open.
#include <csignal>

#include "base/text.h"
#include "monitor/monitor_session.h"
#include "support/slices.h"

namespace sightline::test {
namespace {

using pb::ipc::STATE_RECORDING;
using pb::ipc::STATE_SAVED;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

double seconds_in(const Store& store) {
  return static_cast<double>(store.bounds().duration()) / os::kSecond;
}

// vkcube submits one render pass a frame.
void expect_a_pass_after_each_submit(const Store& store) {
  std::map<SliceRef, int> passes_by_submit;
  for (const Slice& pass : slices(store, category::kPass)) {
    EXPECT_EQ(pass.name, "Render pass 200×160");
    EXPECT_GT(pass.time.duration(), 0);
    const std::optional<SliceRef> batch = store.batch_of(pass.ref);
    ASSERT_TRUE(batch);
    ASSERT_EQ(store.flows_to(*batch).size(), 1U);
    const SliceRef submit = store.flows_to(*batch).front().from;
    EXPECT_GE(pass.time.start, store.time(submit).start);
    ++passes_by_submit[submit];
  }
  const std::vector<Slice> submits = slices(store, category::kApi, "vkQueueSubmit");
  ASSERT_FALSE(submits.empty());
  for (const Slice& submit : submits)
    EXPECT_EQ(passes_by_submit[submit.ref], 1) << "at " << submit.time.start;
}

void expect_sound_frames(const Store& store, size_t at_least) {
  EXPECT_THAT(store.warnings(), IsEmpty());
  EXPECT_EQ(store.lost_events(), 0U);
  const size_t frames = whole_frames(store);
  EXPECT_GE(frames, at_least);
  for (const char* call :
       {"vkAcquireNextImageKHR", "vkWaitForFences", "vkQueueSubmit", "vkQueuePresentKHR"}) {
    EXPECT_NEAR(slices(store, category::kApi, call).size(), frames, 2) << call;
  }
  expect_a_pass_after_each_submit(store);
}

void expect_one_frame_of_draws(const std::string& path) {
  const Store store = open_capture(path);
  EXPECT_EQ(whole_frames(store), 1U);
  const std::vector<Slice> draws = slices(store, category::kCommand, "vkCmdDraw");
  ASSERT_EQ(draws.size(), 1U);
  EXPECT_EQ(draws[0].argument<int64_t>("vertexCount"), 36);
  EXPECT_FALSE(draws[0].is_marked("untimed"));
  expect_a_pass_after_each_submit(store);
}

class MainJob : public MonitorSession {
 protected:
  // The list learns of a capture a moment after it is saved, so the user may have to press again.
  WindowId open_from_list(const std::string& path) {
    const auto analyzer_is_running = [&] {
      return !descendants_running(product_program("sightline-analyzer")).empty();
    };
    EXPECT_TRUE(wait_until([&] {
      press({"ctrl+3", "Return"});
      return wait_until(analyzer_is_running, 5 * os::kSecond);
    }));
    // The analyzer names a file in its title only once it has loaded it.
    return desktop.window_titled(std::string(os::file_name(path)));
  }
};

TEST_F(MainJob, StartPressTheKeyAndOpenTheTrace) {
  start_cube(kTraceMode);
  EXPECT_THAT(capture_files(), IsEmpty());

  press_in_cube("ctrl+shift+t");
  const pb::ipc::CaptureStatus saved = wait_for_capture(1, STATE_SAVED);
  EXPECT_EQ(saved.kind(), pb::ipc::KIND_TRACE);
  ASSERT_THAT(capture_files(), ElementsAre(saved.path()));

  const Store store = open_capture(saved.path());
  ASSERT_EQ(store.processes().size(), 1U);
  EXPECT_EQ(store.processes()[0].name, "vkcube");
  EXPECT_EQ(store.processes()[0].pid, cube->hello().pid());
  EXPECT_GT(seconds_in(store), 4.5);
  EXPECT_LT(seconds_in(store), 7);
  expect_sound_frames(store, 10);
  EXPECT_THAT(slices(store, category::kCommand), IsEmpty());

  const WindowId analyzer = open_from_list(saved.path());
  EXPECT_THAT(descendants_running(product_program("sightline-analyzer")),
              Contains(parse_number<int>(desktop.xdotool({"getwindowpid", analyzer})).value_or(0)));
  wait_for_frames(3);
}

TEST_F(MainJob, FrameByKeyAndByButton) {
  start_cube(kFrameMode);
  press_in_cube("ctrl+shift+c");
  expect_one_frame_of_draws(wait_for_capture(1, STATE_SAVED).path());

  wait_for_message("Saved " + capture_files().at(0));
  press({"F9"});
  expect_one_frame_of_draws(wait_for_capture(2, STATE_SAVED).path());
  EXPECT_EQ(capture_files().size(), 2U);
}

TEST_F(MainJob, StreamByKeyOutlastsATrace) {
  set_trace_seconds("0.2");
  start_cube(kStreamMode);
  press_in_cube("ctrl+shift+s");
  EXPECT_EQ(wait_for_capture(1, STATE_RECORDING).kind(), pb::ipc::KIND_STREAM);
  const int64_t until = os::monotonic_ns() + os::kSecond;
  while (os::monotonic_ns() < until) wait_for_frames(10);
  EXPECT_TRUE(cube->is_capturing());

  press_in_cube("ctrl+shift+s");
  const Store store = open_capture(wait_for_capture(1, STATE_SAVED).path());
  EXPECT_GT(seconds_in(store), 0.5);
  expect_sound_frames(store, 5);
}

TEST_F(MainJob, StreamByButton) {
  start_cube(kStreamMode);
  press({"F9"});
  EXPECT_EQ(wait_for_capture(1, STATE_RECORDING).kind(), pb::ipc::KIND_STREAM);
  desktop.window_titled("vkcube (capturing)");
  wait_for_frames(50);
  press({"F9"});
  expect_sound_frames(open_capture(wait_for_capture(1, STATE_SAVED).path()), 10);
}

TEST_F(MainJob, KillingTheMonitorHarmsNeitherProgramNorCaptureNorSystem) {
  const Command vulkaninfo{{"vulkaninfo", "--summary"}, desktop.environment()};
  const Outcome before = run(vulkaninfo);
  ASSERT_THAT(before.out, HasSubstr("llvmpipe")) << before;
  start_cube(kStreamMode);
  press({"F9"});
  wait_for_capture(1, STATE_RECORDING);
  monitor->signal_group(SIGKILL);
  EXPECT_EQ(monitor->wait().status, 128 + SIGKILL);
  EXPECT_EQ(run(vulkaninfo).out, before.out);

  wait_for_frames(50);
  press_in_cube("ctrl+shift+s");
  const std::string path = wait_for_capture(1, STATE_SAVED).path();
  expect_sound_frames(open_capture(path), 10);

  open_monitor();
  desktop.window_titled("vkcube – Sightline Monitor");
  open_from_list(path);
  press({"F9"});
  wait_for_capture(2, STATE_RECORDING);

  // The new monitor can also stop what the old one started.
  desktop.window_titled("vkcube (capturing)");
  press({"shift+F5"});
  wait_for_capture(2, STATE_SAVED);
  EXPECT_TRUE(wait_until([&] { return descendants_running("vkcube").empty(); }));
}

TEST_F(MainJob, AProgramCanStillPrintAfterTheMonitorIsKilled) {
  const ScratchDirectory& scratch = desktop.scratch();
  fill(kProgram, scratch.write_script("chatty",
                                      "touch began; until [ -e go ]; do sleep 0.1; done\n"
                                      "seq 200000 && seq 200000 >&2 && touch survived"));
  desktop.press("Return");
  ASSERT_TRUE(wait_until([&] { return os::exists(scratch.file("began")); }));
  monitor->signal_group(SIGKILL);
  EXPECT_EQ(monitor->wait().status, 128 + SIGKILL);
  scratch.write("go", "");
  EXPECT_TRUE(wait_until([&] { return os::exists(scratch.file("survived")); }));
}

TEST_F(MainJob, ClosingTheMonitorLeavesTheProgramRunning) {
  start_cube(kTraceMode);
  quit_monitor();
  press_in_cube("ctrl+shift+c");
  EXPECT_EQ(whole_frames(open_capture(wait_for_capture(1, STATE_SAVED).path())), 1U);
  wait_for_frames(20);
}

TEST_F(MainJob, StopFinishesTheCaptureFirst) {
  start_cube(kStreamMode);
  press({"F9"});
  desktop.window_titled("vkcube (capturing)");
  wait_for_frames(50);
  desktop.press("shift+F5");
  expect_sound_frames(open_capture(wait_for_capture(1, STATE_SAVED).path()), 10);
  EXPECT_TRUE(wait_until([&] { return !os::exists(concat("/proc/", cube->hello().pid())); }));

  // What was stopped on purpose has not crashed, and leaves nothing behind.
  const std::string runtime = desktop.environment().at("SIGHTLINE_RUNTIME_DIR");
  EXPECT_TRUE(wait_until([&] { return os::list_directory(runtime) == std::vector<std::string>{"monitor"}; }));
  quit_monitor();
  EXPECT_THAT(os::list_directory(runtime), IsEmpty());
  EXPECT_EQ(capture_files().size(), 1U);
}

TEST_F(MainJob, TheCaptureOfAKilledProgramIsRecovered) {
  start_cube(kStreamMode);
  press({"F9"});
  const std::string path = wait_for_capture(1, STATE_RECORDING).path();
  wait_for_frames(50);
  ASSERT_EQ(kill(static_cast<pid_t>(cube->hello().pid()), SIGKILL), 0);

  wait_for_message("Saved " + path);
  wait_for_message("A program ended abruptly");
  const Store store = open_capture(path);
  EXPECT_GE(whole_frames(store), 10U);
  EXPECT_THAT(store.warnings(), Contains(HasSubstr("crashed or was killed")));
}

TEST_F(MainJob, TheFlightRecorderIsSavedOnRequestAndAfterACrash) {
  start_cube(kTraceMode);
  wait_for_frames(50);
  press({"shift+F9"});
  wait_for_message("Saved ");
  ASSERT_EQ(capture_files().size(), 1U);
  EXPECT_GE(whole_frames(open_capture(capture_files()[0])), 10U);

  ASSERT_EQ(kill(static_cast<pid_t>(cube->hello().pid()), SIGKILL), 0);
  wait_for_message("_crash.sltrace. It is under Captures");
  ASSERT_THAT(capture_files(), Contains(testing::EndsWith("_crash.sltrace")));
  for (const std::string& path : capture_files()) {
    EXPECT_GE(whole_frames(open_capture(path)), 10U);
  }
}

}  // namespace
}  // namespace sightline::test
