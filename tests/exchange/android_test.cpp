#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/text.h"
#include "samples.h"
#include "support/slices.h"
#include "traces.h"

namespace sightline::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string switch_at(int64_t time, int from, int state, int to, std::string_view comm) {
  return kernel_event(
      time, from,
      text(4, number(2, from) + number(4, state) + text(5, comm) + number(6, to) + number(7, 120)));
}

std::string process_tree() {
  return packet(text(2, text(1, number(1, 10) + text(3, "/bin/game") + text(3, "--fast")) +
                            text(2, number(1, 11) + number(3, 10))));
}

std::string calls(int tid, std::string_view name, std::initializer_list<int64_t> times) {
  std::string events;
  for (const int64_t time : times)
    events += atrace(time, tid, concat("B|10|", name)) + atrace(time + 5, tid, "E");
  return kernel_bundle(0, events);
}

TEST(Scheduling, PlainAndCompactSwitchesGiveTheSameRuns) {
  const Store plain =
      open_trace(kernel_bundle(2, switch_at(130, 12, 2, 0, "swapper") + switch_at(170, 0, 0, 11, "Render")) +
                 kernel_bundle(2, switch_at(100, 0, 0, 11, "Render") + switch_at(110, 11, 1, 12, "kworker")) +
                 process_tree());
  EXPECT_THAT(slice_lines(plain, "sched"),
              ElementsAre("Render 100..110", "kworker 110..130", "Render 170..170"));
  EXPECT_THAT(track_lines(plain), ElementsAre("0/CPU cores/CPU 2"));
  EXPECT_THAT(argument_lines(plain, "Render"),
              ElementsAre("tid=11", "pid=10", "process='/bin/game'", "priority=120", "end_state='sleeping'"));
  EXPECT_THAT(plain.warnings(), IsEmpty());

  const std::string priorities = packed(4, {120, 120});
  const Store compact = open_trace(
      process_tree() +
      kernel_bundle(2, text(4, packed(1, {100, 10}) + packed(2, {0, 1}) + packed(3, {11, 12}) + priorities +
                                   packed(6, {1, 0}) + text(5, "kworker") + text(5, "Render"))) +
      kernel_bundle(2, text(4, text(5, "swapper") + text(5, "Render") + number(1, 130) + number(1, 40) +
                                   packed(2, {2, 0}) + packed(3, {0, 11}) + priorities + packed(6, {0, 1}))));
  EXPECT_EQ(store_lines(compact), store_lines(plain));
}

TEST(Scheduling, LossesAndUnusedEventsAreReported) {
  const Store store = open_trace(
      kernel_bundle(0, switch_at(1, 0, 0, 11, "a") + kernel_event(2, 1, text(20, "")) +
                           kernel_event(2, 1, text(400, ""))) +
      kernel_bundle(0, number(3, 1) + text(4, packed(1, {9, 1}) + packed(3, {0}) + packed(7, {1, 2}))));
  EXPECT_THAT(argument_lines(store, "a"), Contains("end_uncertain=true"));
  EXPECT_THAT(store.warnings(), ElementsAre(HasSubstr("kernel dropped events in 1 place,"),
                                            "Skipped kernel events of Perfetto's type 400: 1.",
                                            "Skipped kernel events of the kind sched_waking: 3.",
                                            HasSubstr("lack a time or a thread: 1.")));
}

TEST(Atrace, EveryKindOfLineIsReadAcrossCores) {
  const Store store = open_trace(
      kernel_bundle(1, atrace(30, 11, "E|10") + atrace(40, 11, "E") + atrace(55, 12, "F|10|load|1") +
                           atrace(56, 12, "F|10|load|2")) +
      kernel_bundle(
          0, switch_at(5, 0, 0, 11, "old name") +
                 kernel_event(6, 11, text(236, number(1, 11) + text(3, "Render"))) +
                 atrace(10, 11, "B|10|a|b") + atrace(20, 11, "B|10|inner") + atrace(25, 11, "I|10|mark") +
                 atrace(26, 11, "C|10|HW|VSYNC|-1.5") + atrace(50, 11, "S|10|load|1") +
                 atrace(51, 11, "S|10|load|2") + atrace(60, 11, "G|10|Jobs|bake|7") +
                 atrace(61, 11, "N|10|Jobs|note") + atrace(62, 11, "H|10|Jobs|7") + atrace(70, 11, "hello") +
                 atrace(71, 11, "C|10|no value") + atrace(72, 11, "trace_event_clock_sync: parent_ts=1")) +
      process_tree());
  EXPECT_THAT(slice_lines(store, "atrace"),
              ElementsAre("a|b 10..40", "inner 20..30", "mark @25", "load 50..55", "load 51..56",
                          "bake 60..62", "note @61"));
  EXPECT_THAT(counter_lines(store), ElementsAre("HW|VSYNC [] 26=-1.5"));
  EXPECT_THAT(track_lines(store),
              ElementsAre("0/CPU cores/CPU 0", "10/CPU threads/Render 11", "10/Other tracks/load",
                          "10/Other tracks/Jobs", "10/Counters/HW|VSYNC"));
  EXPECT_THAT(store.warnings(), ElementsAre("Skipped kernel trace lines that are not atrace: 2."));
}

TEST(Atrace, ABundleOnAnotherClockIsMovedToTheBootClock) {
  EXPECT_THAT(slice_lines(open_trace(kernel_bundle(
                  0, atrace(10, 1, "I|1|mark") + number(5, 2) + number(6, 100) + number(7, 600)))),
              ElementsAre("mark @510"));
}

TEST(SystemCounters, FrequenciesAndMemoryAreInBaseUnits) {
  const Store store =
      open_trace(kernel_bundle(0, kernel_event(1, 0, text(11, number(1, 1234) + number(2, 3))) +
                                      kernel_event(2, 0, text(332, number(1, 0) + number(2, 587)))) +
                 packet_at(3, text(7, text(1, number(1, 2) + number(2, 4)) + text(2, "") + number(11, 5))) +
                 packet_at(4, text(9, text(1, number(1, 10) + number(3, 2)))) +
                 packet_at(5, text(71, number(2, 10) + number(3, 99))));
  EXPECT_THAT(counter_lines(store), ElementsAre("GPU frequency [Hz] 2=587000", "CPU 0 frequency [Hz] 3=5000",
                                                "CPU 3 frequency [Hz] 1=1234000", "MemFree [bytes] 3=4096",
                                                "GPU memory [bytes] 5=99", "Resident [bytes] 4=2048"));
  EXPECT_THAT(store.warnings(), ElementsAre(HasSubstr("system statistics other than")));
}

TEST(GpuCounters, LookBackAndAreNamedByTheirDescriptorOrTheirId) {
  const std::string specs = text(1, number(1, 1) + text(2, "Read") + number(7, 7) + number(8, 22)) +
                            text(1, number(1, 2) + text(2, "Never sampled"));
  const std::string ahead = text(1, number(1, 1) + text(2, "Load") + number(7, 37) + number(11, 2));
  const Store store = open_trace(
      packet_at(100, text(52, text(2, number(1, 1) + number(2, 8)) + text(2, number(1, 9) + real(3, 0.5)))) +
      packet_at(0, text(52, text(1, specs))) +
      packet_at(200, text(12, text(47, number(1, 4) + text(2, ahead) + number(3, 1))) +
                         text(52, number(4, 4) + text(2, number(1, 1) + number(2, 50)))));
  EXPECT_THAT(counter_lines(store),
              ElementsAre("Read [bytes/s] 100=8", "GPU 1 · Load [%] 200=50", "Counter 9 [] 100=0.5"));
  EXPECT_TRUE(store.tracks().at(0).info.looks_back);
  EXPECT_FALSE(store.tracks().at(1).info.looks_back);
  EXPECT_EQ(store.bounds(), (Interval{100, 200}));
}

TEST(RenderStages, TheOlderFormCountsFromZero) {
  const std::string names = text(1, number(1, 42) + number(2, 10)) + text(2, text(1, "Fragment")) +
                            text(3, text(1, "Bin")) + text(3, text(1, "Shade"));
  const Store store =
      open_trace(packet_at(0, text(53, text(7, names))) +
                 packet_at(10, text(53, number(2, 5) + number(3, 0) + number(4, 1) + number(5, 42) +
                                            text(6, text(1, "width") + text(2, "64")))) +
                 packet_at(20, text(53, number(2, 5) + number(3, 4) + number(4, 7)), 2));
  EXPECT_THAT(slice_lines(store), ElementsAre("Shade 10..15", "Stage 7 20..25"));
  EXPECT_THAT(track_lines(store), ElementsAre("0/GPU queues/Queue 4", "10/GPU queues/Fragment"));
  EXPECT_THAT(argument_lines(store, "Shade"), ElementsAre("context=42", "width='64'"));
}

TEST(RenderStages, InternedNamesBelongToTheirSequenceAndSubmissionsToTheirProcess) {
  const auto work_of = [](int pid, std::string_view name) {
    const std::string tables =
        text(24, number(1, 1) + text(2, name)) + text(23, number(1, 1) + number(2, pid));
    return packet_at(pid, text(65, text(2, number(2, pid) + number(3, pid) + number(6, 1)))) +
           packet_at(100,
                     text(12, tables) +
                         text(53, number(1, pid) + number(2, 5) + number(13, 1) + number(14, 1) +
                                      number(5, 1) + number(10, 1) + (pid == 20 ? number(18, 10) : "")),
                     pid);
  };
  const Store store = open_trace(work_of(10, "first") + work_of(20, "second"));
  EXPECT_THAT(arrow_lines(store), ElementsAre("first>second", "vkQueueSubmit>first", "vkQueueSubmit>second"));
  EXPECT_EQ(store.flows_to(slices(store, {}, "first").at(0).ref)[0].leaves, 10);
  EXPECT_THAT(track_lines(store), ElementsAre("10/GPU queues/first", "10/CPU threads/Thread 10",
                                              "20/GPU queues/second", "20/CPU threads/Thread 20"));
}

TEST(DerivedFrames, AGameComesFirstWithItsFramesItsGpuWorkAndItsRenderThread) {
  const Store store = open_trace(android_game(4));
  EXPECT_THAT(store.warnings(), IsEmpty());
  EXPECT_THAT(track_lines(store), ElementsAre("100/Frames/CPU", "100/Frames/GPU", "100/GPU queues/Graphics",
                                              "100/CPU threads/RHIThread 101", "50/CPU threads/Thread 50"));
  EXPECT_THAT(slice_lines(store, "frame"),
              ElementsAre("Frame 2 900..1900", "Frame 3 1900..2900", "Frame 4 2900..3900"));
  const Frame& frame = store.main_frames()->frames.at(0);
  EXPECT_TRUE(frame.counts_in_statistics());
  EXPECT_EQ(frame.gpu, (Interval{1300, 1800}));
  EXPECT_EQ(frame.gpu_busy, 500);
  EXPECT_EQ(frame.submits, 1U);
  EXPECT_FALSE(frame.cpu_busy);
  const Process& game = store.processes()[store.main_frames()->info.process];
  EXPECT_EQ(game.name, "com.example.game");
  EXPECT_THAT(game.facts, ElementsAre(testing::Pair("Frames", HasSubstr("starts of QueuePresentKHR"))));
  EXPECT_EQ(store.flows_from(slices(store, "api").at(0).ref).size(), 2U);
  EXPECT_THAT(argument_lines(store, "Binning"), Contains("render_pass_name='Shadows'"));
  EXPECT_EQ(slices(store, "engine").size(), 4U);
}

TEST(DerivedFrames, VulkanPresentsJoinAcrossThreadsAndOtherSurfacesStayApart) {
  const std::string names = packet(text(
      2, text(2, number(1, 13) + text(2, "RenderThread")) + text(2, number(1, 14) + text(2, "Binder:10_1"))));
  const Store store = open_trace(
      names + calls(11, "vkQueuePresentKHR", {0, 200}) + calls(12, "vkQueuePresentKHR", {100, 300}) +
      calls(13, "queueBuffer", {10, 11, 510, 511, 1010}) + calls(14, "queueBuffer", {0, 10, 20, 30}) +
      calls(15, "eglSwapBuffers", {0, 10}));
  EXPECT_THAT(slice_lines(store, "frame"),
              ElementsAre("Frame 2 0..100", "Frame 2 10..510", "Frame 3 100..200", "Frame 4 200..300",
                          "Frame 3 510..1010"));
  EXPECT_THAT(track_lines(store), Contains("10/Frames/CPU, RenderThread 13"));
  EXPECT_THAT(argument_lines(store, "Frame 4"), IsEmpty());
}

TEST(DerivedFrames, TheCompositorGivesNone) {
  const auto named = [](std::string_view name) {
    return open_trace(packet(text(2, text(1, number(1, 10) + text(3, name)))) +
                      calls(11, "queueBuffer", {0, 10, 20}));
  };
  EXPECT_EQ(named("/system/bin/surfaceflinger").main_frames(), nullptr);
  EXPECT_NE(named("game").main_frames(), nullptr);
}

TEST(FrameTimeline, ShowsWhatTheCompositorExpectedAndGot) {
  const Store store = open_trace(packet_at(30, text(76, text(5, number(1, 1)))) +
                                 packet_at(10, text(76, text(4, number(1, 1) + number(2, 77) + number(4, 10) +
                                                                    text(5, "Surface") + number(6, 2)))) +
                                 packet_at(10, text(76, text(1, number(1, 2) + number(3, 20)))) +
                                 packet_at(20, text(76, text(5, number(1, 2)))));
  EXPECT_THAT(slice_lines(store), ElementsAre("Actual frame, late 10..30", "Expected frame 10..20"));
  EXPECT_THAT(track_lines(store), ElementsAre("10/Frame timeline/Actual", "20/Frame timeline/Expected"));
}

}  // namespace
}  // namespace sightline::test
