#include <algorithm>

#include "base/text.h"
#include "capture/events/tasks/task_events.h"
#include "capture/load.h"
#include "layer/rig.h"

namespace sightline::test {
namespace {

using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::Pair;
using testing::SizeIs;
using testing::StartsWith;
using testing::UnorderedElementsAre;
using Words = std::vector<std::string>;

class Tasks : public Rig {
 protected:
  Command launch(Words words, const Words& program, const Environment& more = {}) const {
    words.insert(words.begin(), product_program("sightline"));
    words.emplace_back("--");
    words.insert(words.end(), program.begin(), program.end());
    return {words, with(bare(), more), scratch().path()};
  }
  static Words client(const std::string& steps) { return {test_program("sightline-task-client"), steps}; }

  const Store& record(const std::string& steps, Words options = {}, const Environment& more = {}) {
    options.insert(options.begin(), {"record", "-o", output()});
    outcome = run(launch(options, client(steps), more));
    EXPECT_TRUE(ran_cleanly(outcome));
    return store = open_capture(output());
  }
  // For a program that asks for its captures.
  const Store& run_client(const std::string& steps) {
    outcome = run(launch({"run", "--capture-dir", scratch().path()}, client(steps)));
    EXPECT_TRUE(ran_cleanly(outcome));
    return store = take_capture();
  }

  Words tasks() const { return names_of(slices(store, category::kTask)); }
  Slice task(std::string_view name) const {
    const std::vector<Slice> found = slices(store, category::kTask, name);
    EXPECT_THAT(found, SizeIs(1)) << name;
    return found.at(0);
  }
  std::vector<double> values_of(std::string_view counter) const {
    std::vector<double> values;
    for (const Track& track : store.tracks()) {
      for (size_t i = 0; track.info.name == counter && i < track.counter.size(); ++i)
        values.push_back(track.counter.value(i));
    }
    return values;
  }
  static bool holds(const Slice& outer, const Slice& inner) {
    return outer.ref.track == inner.ref.track && outer.time.start <= inner.time.start &&
           inner.time.end <= outer.time.end;
  }

  Outcome outcome;
  Store store;
};

TEST_F(Tasks, NestWithoutVulkanAndTheCaptureSaysSo) {
  record(
      "name Loader, begin Game Outer, begin Audio Inner, sleep 3, end Audio, marker Game Ready, end Game, "
      "end Game, begin_unnamed Game, end Game, begin_function Game, end Game, call sync_create");
  EXPECT_THAT(tasks(), ElementsAre("Outer", "Inner", "(unnamed)", HasSubstr("getpid")));
  EXPECT_TRUE(holds(task("Outer"), task("Inner")));
  EXPECT_GE(task("Inner").time.duration(), 2'900'000);
  EXPECT_EQ(task("Inner").argument<std::string_view>("domain"), "Audio");
  EXPECT_THAT(task("Outer").track().info.name, StartsWith("Loader "));
  EXPECT_TRUE(holds(task("Outer"), slices(store, task_event::kMarkerCategory, "Ready").at(0)));
  EXPECT_THAT(store.warnings(), Contains(HasSubstr("never used Vulkan")));
  EXPECT_THAT(store.warnings(), Each(Not(HasSubstr("cut short"))));
  EXPECT_THAT(outcome.err, HasSubstr("never used Vulkan"));
}

TEST_F(Tasks, AnEndClosesTheInnermostOfItsOwnDomain) {
  record("begin A First, begin B Second, begin C Third, end A, sleep 1, end C, sleep 1, end B");
  EXPECT_LT(task("First").time.end, task("Third").time.end);
  EXPECT_LT(task("Third").time.end, task("Second").time.end);
  EXPECT_FALSE(task("Second").is_marked("unfinished"));
}

TEST_F(Tasks, OverlapAndMayEndOnAnotherThread) {
  record(
      "open Io A 1, open Io B 2, close Io 1, sleep 1, threads: 1, close Io 2, done, close Io 9, open Io C 1, "
      "event_start Tick, event_start Tick, event_end Tick");
  EXPECT_THAT(tasks(), ElementsAre("A", "B", "C", "Tick"));
  EXPECT_LT(task("B").time.start, task("A").time.end);
  EXPECT_LT(task("A").time.end, task("B").time.end);
  EXPECT_FALSE(task("B").is_marked("unfinished"));
  EXPECT_TRUE(task("C").is_marked("unfinished"));
  EXPECT_EQ(task("A").track().info.name, "Io: tasks");
  EXPECT_THAT(names_of(slices(store, task_event::kMarkerCategory)), ElementsAre("Tick"));
}

TEST_F(Tasks, FramesCountersAndTheProgramsOwnClock) {
  record(
      "add Game Enemies 5, subtract_one Game Enemies, set_float Game Load 0.25, frame_begin Game, "
      "frame_begin Game, frame_end Game, frame_end Game, frame_submit Game 4, own_clock Game Given 250");
  EXPECT_THAT(values_of("Game: Enemies"), ElementsAre(5, 4));
  EXPECT_THAT(values_of("Game: Load"), ElementsAre(0.25));
  const std::vector<Slice> frames = slices(store, task_event::kFrameCategory);
  ASSERT_THAT(names_of(frames), ElementsAre("Frame 1", "Frame 2"));
  EXPECT_GE(frames[1].time.duration(), 3'900'000);
  EXPECT_NEAR(static_cast<double>(task("Given").time.duration()), 250e6, 25e6);
  EXPECT_THAT(task("Given").track().info.name, StartsWith("sightline-task"));
}

TEST_F(Tasks, ADomainIsTurnedOffByTheLaunchOrByItsFlags) {
  record(
      "flags Early 0, flags Noisy 1, task Game A, task Noisy B, task Early C, flags Early 1, task Early D, "
      "flags Late 0, task Late E, flags Noisy 1, task Noisy F, add Noisy Count 1, task Other G, zone H",
      {"--skip-domains", "Noisy, Other,sightline.h"});
  EXPECT_THAT(tasks(), ElementsAre("A", "D"));
  EXPECT_THAT(values_of("Noisy: Count"), IsEmpty());
}

TEST_F(Tasks, PauseIgnoreAndDetachConcernOnlyItt) {
  record(
      "begin Game Around, call pause, task Game Paused, add Game Count 2, add Game Count 5, zone Zone, begin "
      "Game Half, "
      "call resume, end Game, add Game Count 1, end Game, threads: 1, call thread_ignore, task Game Ignored, "
      "done, task Game Resumed, call detach, call resume, task Game Detached");
  EXPECT_THAT(tasks(), ElementsAre("Around", "Zone", "Resumed"));
  // The service thread may have seen the value that it resumed with.
  EXPECT_THAT(values_of("Game: Count"), testing::AnyOf(ElementsAre(8), ElementsAre(7, 8)));
}

TEST_F(Tasks, IttCanBeOffAndAUsersOwnCollectorStays) {
  record("task Game A, zone Zone", {"--itt", "off"});
  EXPECT_THAT(tasks(), ElementsAre("Zone"));
  record("task Game A, zone Zone", {}, {{"INTEL_LIBITTNOTIFY64", scratch().file("theirs.so")}});
  EXPECT_THAT(tasks(), ElementsAre("Zone"));
  EXPECT_THAT(outcome.err, HasSubstr("another ITT collector"));
}

TEST_F(Tasks, ShareOneProcessAndTrackWithVulkanThatComesLater) {
  record(
      "name RenderThreadWithALongName, task Game Before, begin Game Draw, vulkan, submit, end Game, "
      "no_vulkan, "
      "task Game Between, vulkan, submit, no_vulkan, task Game After");
  EXPECT_THAT(store.processes(), SizeIs(1));
  EXPECT_THAT(tasks(), ElementsAre("Before", "Draw", "Between", "After"));
  const std::vector<Slice> submits = slices(store, category::kApi, "vkQueueSubmit");
  ASSERT_THAT(submits, SizeIs(2));
  EXPECT_TRUE(holds(task("Draw"), submits[0]));
  EXPECT_THAT(submits[0].track().info.name, StartsWith("RenderThreadWithALongName "));
  EXPECT_THAT(store.warnings(), Each(Not(HasSubstr("never used Vulkan"))));
}

TEST_F(Tasks, ManyThreadsLoseNothing) {
  record(
      "task Game First, threads: 8, repeat: 500, begin Game Job, zone Step, add Game Done 1, end Game, done, "
      "done");
  EXPECT_THAT(count_by_name(slices(store, category::kTask)),
              ElementsAre(Pair("First", 1), Pair("Job", 4000), Pair("Step", 4000)));
  const std::vector<double> done = values_of("Game: Done");
  ASSERT_THAT(done, SizeIs(4000));
  EXPECT_EQ(*std::max_element(done.begin(), done.end()), 4000);
  EXPECT_EQ(store.lost_events(), 0);
}

TEST_F(Tasks, ThoseThatAreTooDeepAreCountedAsLost) {
  record(
      "begin Game Root, repeat: 300, begin Game Deep, done, repeat: 300, end Game, done, task Game Last, end "
      "Game");
  EXPECT_EQ(slices(store, category::kTask, "Deep").size() + store.lost_events(), 300);
  EXPECT_TRUE(holds(task("Root"), task("Last")));
}

TEST_F(Tasks, AForkedChildIsAProcessOfItsOwn) {
  record("begin Game Parent, fork:, end Game, done, fork:, end Game, task Game Child, done, end Game");
  EXPECT_THAT(store.processes(), SizeIs(2));
  EXPECT_THAT(tasks(), UnorderedElementsAre("Parent", "Child"));
  EXPECT_NE(task("Parent").track().info.process, task("Child").track().info.process);
}

TEST_F(Tasks, ExitKeepsOpenTasksAndThoseOfExitHandlers) {
  record("at_exit:, task Game Late, done, threads: 1, begin Game Abandoned, done, begin Game Main, exit");
  EXPECT_THAT(tasks(), UnorderedElementsAre("Abandoned", "Main", "Late"));
  EXPECT_TRUE(task("Main").is_marked("unfinished"));
  EXPECT_TRUE(task("Abandoned").is_marked("unfinished"));
  EXPECT_THAT(store.warnings(), Each(Not(HasSubstr("cut short"))));
}

TEST_F(Tasks, ExitIsSafeWhileOtherThreadsGoOn) {
  record("task Game First, repeat: 3, background:, task Game Busy, add Game Count 1, done, done, sleep 20");
  EXPECT_THAT(tasks(), Contains("First"));
}

TEST_F(Tasks, ACrashKeepsTheTaskThatItHappenedIn) {
  Child launcher(launch({"record", "-o", output()}, client("task Game Done, begin Game Fatal, wait, kill")));
  ASSERT_TRUE(wait_until([&] {
    const Words parts = files_ending(scratch().path(), "");
    return std::any_of(parts.begin(), parts.end(), [](const std::string& directory) {
      const Result<Store> so_far = load_capture(directory + "/part.sltrace");
      return so_far && !slices(*so_far, category::kTask, "Fatal").empty();
    });
  }));
  EXPECT_EQ(launcher.wait().status, 128 + 9);
  store = open_capture(output());
  EXPECT_THAT(tasks(), ElementsAre("Done", "Fatal"));
  EXPECT_TRUE(task("Fatal").is_marked("unfinished"));
}

TEST_F(Tasks, ThoseOpenAtEitherEndOfACaptureAreCutThere) {
  run_client(
      "add Game Count 7, task Game Before, begin Game Throughout, begin Game Ends, capture 3, capture 2, "
      "end Game, task Game Inside, begin Game Begins, stop, task Game After, end Game, end Game");
  EXPECT_EQ(outcome.out, "granted 1\ngranted 0\n");
  EXPECT_THAT(tasks(), ElementsAre("Throughout", "Ends", "Inside", "Begins"));
  const auto cuts = [&](const char* name) {
    return std::pair(task(name).is_marked("began_earlier"), task(name).is_marked("unfinished"));
  };
  EXPECT_THAT(cuts("Throughout"), Pair(true, true));
  EXPECT_THAT(cuts("Ends"), Pair(true, false));
  EXPECT_THAT(cuts("Inside"), Pair(false, false));
  EXPECT_THAT(cuts("Begins"), Pair(false, true));
  EXPECT_THAT(values_of("Game: Count"), ElementsAre(7));
}

TEST_F(Tasks, OneCaptureCanFollowAnotherAtOnce) {
  run_client("capture 3, zone First, stop, zone Between, capture 2, zone Second, capture 9");
  EXPECT_EQ(outcome.out, "granted 1\ngranted 1\ngranted 0\n");
  EXPECT_THAT(tasks(), ElementsAre("First", "Second"));
}

TEST_F(Tasks, LongOnesAreInTheFlightRecorder) {
  run_client(
      "capture 4, name Render, begin Game Loop, vulkan, submit, begin Game Slow, sleep 5, end Game, "
      "repeat: 2000, task Game Quick, done, submit, capture 4, exit");
  EXPECT_EQ(outcome.out, "granted 0\ngranted 1\n");
  EXPECT_THAT(store.fact("Capture").value_or(""), StartsWith("flight"));
  EXPECT_TRUE(holds(task("Loop"), task("Slow")));
  EXPECT_TRUE(task("Loop").is_marked("began_earlier"));
  EXPECT_THAT(task("Slow").track().info.name, StartsWith("Render "));
  // A quick one is long too when its thread loses the core.
  for (const Slice& quick : slices(store, category::kTask, "Quick"))
    EXPECT_GE(quick.time.duration(), 900'000);
}

TEST_F(Tasks, VariablesAloneStreamThemAsJson) {
  const std::string path = scratch().file("trace.json");
  outcome = run({client("begin Game Outer, task Game Inner, add Game Count 3"),
                 with(bare(), {{"SIGHTLINE_OUTPUT", path},
                               {"INTEL_LIBITTNOTIFY64", build_path("lib/libVkLayer_sightline.so")}})});
  ASSERT_TRUE(ran_cleanly(outcome));
  store = open_capture(path);
  EXPECT_THAT(tasks(), ElementsAre("Outer", "Inner"));
  EXPECT_THAT(values_of("Game: Count"), ElementsAre(3));
}

TEST_F(Tasks, TheHeaderWorksFromC99AndDoesNothingAlone) {
  const Words program{test_program("sightline-c99-client")};
  EXPECT_EQ(run({program, bare()}).out, "present 0 started 0 capturing 0\n");
  EXPECT_EQ(run({program, with(bare(), {{"SIGHTLINE_LIBRARY", "libm.so.6"}})}).out,
            "present 0 started 0 capturing 0\n");
  EXPECT_EQ(run(launch({"run", "--capture-dir", scratch().path()}, program)).out,
            "present 1 started 1 capturing 1\n");
  store = take_capture();
  EXPECT_THAT(tasks(), ElementsAre("Load", "Level 0", "Level 1", "Level 2"));
  EXPECT_THAT(task("Load").track().info.name, StartsWith("The main thread of a C program "));
  EXPECT_THAT(values_of("Levels"), ElementsAre(0.5, 1.5, 2.5));
  EXPECT_THAT(names_of(slices(store, task_event::kMarkerCategory)), ElementsAre("Loaded"));

  // The program cannot end a recording that it did not start.
  EXPECT_EQ(run(launch({"record", "-o", output()}, program)).out, "present 1 started 0 capturing 1\n");
  store = take_capture();
  EXPECT_THAT(tasks(), Contains("After the stop"));
}

}  // namespace
}  // namespace sightline::test
