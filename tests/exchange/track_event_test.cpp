#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/slices.h"
#include "traces.h"

namespace sightline::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string interned(uint32_t table, int64_t iid, std::string_view value) {
  return text(table, number(1, iid) + text(2, value));
}

std::string clock_reading(int id, int64_t time, const std::string& more = {}) {
  return text(1, number(1, id) + number(2, time) + more);
}

std::string instant_on_clock(int clock, int64_t time, std::string_view name, uint32_t sequence = 1) {
  return packet_at(time, number(58, clock) + text(11, number(9, 3) + text(23, name)), sequence);
}

std::string legacy_at(int64_t time, char phase, std::string_view name, const std::string& legacy = {},
                      const std::string& fields = {}) {
  return packet_at(time, text(11, number(11, 1) + text(22, "old") + text(23, name) +
                                      text(6, number(2, phase) + legacy) + fields));
}

TEST(TrackEvents, PairByTimeWhateverTheOrderOfPacketsAndDescriptors) {
  const Store store =
      open_trace(end_at(50, 1) + begin_at(10, 1, "outer", text(22, "engine") + text(22, "render")) +
                 begin_at(10, 1, "inner") + end_at(20, 1) + instant_at(15, 1, "mark") + end_at(5, 1) +
                 begin_at(40, 1, "empty") + end_at(40, 1) + begin_at(60, 1, "open") +
                 instant_at(70, 1, "last") + thread_track(1, 7, 8, "Render") +
                 packet(text(60, number(1, 2) + text(3, number(1, 7) + text(6, "game")))));
  EXPECT_EQ(store.format(), "Perfetto");
  EXPECT_THAT(slice_lines(store), ElementsAre("outer 10..50", "inner 10..20", "mark @15", "empty 40..40",
                                              "open 60..70", "last @70"));
  EXPECT_THAT(track_lines(store), ElementsAre("7/CPU threads/Render 8"));
  EXPECT_EQ(store.processes().at(0).name, "game");
  EXPECT_THAT(store.categories(), testing::IsSupersetOf({"engine", "render"}));
  EXPECT_THAT(store.warnings(),
              ElementsAre(HasSubstr("never end"), "Skipped ends of slices that have no beginning: 1."));
}

TEST(TrackEvents, TracksLieUnderTheirAncestorsAndSiblingsOfOneNameShareOne) {
  const auto child = [](int uuid, int parent, std::string_view name, const std::string& more = {}) {
    return packet(text(60, number(1, uuid) + number(5, parent) + text(2, name) + more)) +
           instant_at(uuid, uuid, "event");
  };
  const Store store = open_trace(
      packet(text(60, number(1, 1) + text(3, number(1, 7)))) +
      packet(text(60, number(1, 2) + number(5, 1) + text(10, "Streaming"))) + child(3, 2, "Disk") +
      child(4, 2, "Disk") + child(5, 2, "Disk", number(15, 2)) + child(6, 2, "First", number(12, -1)) +
      child(7, 1, "Audio") + child(8, 0, "Global") + instant_at(9, 99, "undescribed"));
  EXPECT_THAT(track_lines(store),
              ElementsAre("0/Other tracks/Global", "0/Other tracks/undescribed", "7/Other tracks/Audio",
                          "7/Streaming/First", "7/Streaming/Disk", "7/Streaming/Disk"));
  EXPECT_EQ(open_trace(child(1, 2, "a loop") + child(2, 1, "of parents")).slice_count(), 2U);
}

TEST(TrackEvents, InterningAndDefaultsBelongToASequenceUntilItIsCleared) {
  const std::string use = text(11, number(9, 3) + number(10, 1) + packed(3, {1}));
  const auto start = [](std::string_view name, int track) {
    return number(13, 1) + text(59, text(11, number(11, track))) +
           text(12, interned(2, 1, name) + interned(1, 1, "cat"));
  };
  const Store store =
      open_trace(thread_track(1, 1, 1, "A") + thread_track(2, 1, 2, "B") +
                 packet_at(1, use + start("a", 1), 5) + packet_at(2, start("b", 2) + use, 6) +
                 packet_at(3, use, 5) + packet_at(4, number(41, 1) + use, 5) + packet_at(5, use, 6));
  EXPECT_THAT(slice_lines(store, "cat"), ElementsAre("a @1", "b @2", "a @3", "b @5"));
  EXPECT_EQ(slices(store, {}, "b").at(1).track().info.name, "B 2");
  EXPECT_EQ(slices(store, {}, "(name lost)").at(0).track().info.name, "Default track");
}

TEST(TrackEvents, PacketsThatNeedLostStateAreSkippedUntilItIsCleared) {
  const std::string start = number(13, 1) + text(12, interned(2, 1, "interned"));
  const std::string use = number(13, 2) + text(11, number(9, 3) + number(10, 1));
  const Store store =
      open_trace(packet(number(42, 1) + start) + packet_at(1, use) + packet_at(2, number(42, 4) + use) +
                 packet_at(3, use) + instant_at(4, 0, "inline") + packet(start) + packet_at(5, use));
  EXPECT_THAT(slice_lines(store), ElementsAre("interned @1", "inline @4", "interned @5"));
  EXPECT_THAT(store.warnings(), ElementsAre(HasSubstr("lost packets in 1 place,"),
                                            "Skipped packets that rely on lost ones: 2."));
}

TEST(TrackEvents, AnnotationsBecomeArguments) {
  const auto named = [](std::string_view name, const std::string& value) { return text(10, name) + value; };
  const std::string tables = interned(3, 1, "key") + interned(29, 1, "value") +
                             text(4, number(1, 1) + text(2, "a.cpp") + number(4, 9));
  const Store store = open_trace(
      packet(text(12, tables)) +
      begin_at(
          1, 0, "slice",
          text(4, number(1, 1) + number(17, 1)) + text(4, named("flag", number(2, 1))) +
              text(4, named("big", number(3, -1))) + text(4, named("signed", number(4, -5))) +
              text(4, named("half", real(5, 0.5))) + text(4, named("at", number(7, 255))) +
              text(4,
                   named("rect", text(11, named("size", text(12, number(4, 3)) + text(12, number(4, 4)))))) +
              text(4, named("old", text(8, text(2, "k") + text(3, text(4, text(8, "v")))))) + number(34, 1)) +
      end_at(2, 0, text(4, named("result", text(6, "ok")))));
  EXPECT_THAT(argument_lines(store, "slice"),
              ElementsAre("key='value'", "flag=true", "big='18446744073709551615'", "signed=-5", "half=0.5f",
                          "at='0xff'", "rect.size[0]=3", "rect.size[1]=4", "old.k[0]='v'",
                          "source.file='a.cpp'", "source.line=9", "result='ok'"));

  std::string deep = number(4, 1);
  for (int i = 0; i < 2000; ++i) deep = text(12, deep);
  EXPECT_THAT(open_trace(instant_at(1, 0, "deep", text(4, deep))).warnings(),
              ElementsAre("Skipped arguments that nest too deeply: 1."));
}

TEST(TrackEvents, FlowsChainByTimeAndAnEndedIdCanBeUsedAgain) {
  const Store store =
      open_trace(instant_at(20, 2, "b", fixed(47, 5)) + begin_at(5, 1, "a") + end_at(10, 1, fixed(47, 5)) +
                 instant_at(30, 1, "c", text(48, fixed(1, 5).substr(1))) +
                 instant_at(40, 1, "d", number(36, 5)) + instant_at(50, 2, "e", packed(42, {5})));
  EXPECT_THAT(arrow_lines(store), ElementsAre("a>b", "b>c", "d>e"));
}

TEST(TrackEvents, CountersHaveUnitsMultipliersAndRunningTotals) {
  const auto counter = [](int uuid, std::string_view name, const std::string& details) {
    return packet(text(60, number(1, uuid) + text(2, name) + text(8, details)));
  };
  const auto sample = [](int64_t time, int track, const std::string& value) {
    return packet_at(time, text(11, number(9, 4) + number(11, track) + value));
  };
  const Store store = open_trace(
      counter(1, "Heap", number(3, 3) + number(4, 1024)) + counter(2, "Busy", number(3, 1) + number(5, 1)) +
      counter(3, "Heat", text(6, "°C")) + sample(1, 1, number(30, -2)) + sample(2, 2, number(30, 5)) +
      packet(text(59, text(11, number(31, 2)))) + instant_at(3, 9, "with defaults", number(12, 4)) +
      instant_at(4, 9, "with its own", number(45, 3) + real(46, 36.5) + real(46, 1)) + packet(number(13, 1)) +
      sample(5, 2, number(30, 1)) + sample(6, 3, real(44, 0.25)));
  EXPECT_THAT(counter_lines(store),
              ElementsAre("Heap [bytes] 1=-2048", "Busy [ns] 2=5 3=9 5=1", "Heat [°C] 4=36.5 6=0.25"));
  EXPECT_THAT(store.warnings(), ElementsAre("Skipped counter values without a track: 1."));
}

TEST(Clocks, UseTheLatestSnapshotBeforeAndChainToThePrimaryClock) {
  const Store store = open_trace(
      instant_on_clock(3, 50, "before any") + instant_on_clock(3, 150, "first") +
      instant_on_clock(3, 250, "second") + instant_on_clock(200, 12, "chained") +
      instant_on_clock(6, 7, "primary") + packet(text(6, clock_reading(3, 200) + clock_reading(6, 5200))) +
      packet(text(6, clock_reading(3, 100) + clock_reading(6, 1100))) +
      packet(text(6, clock_reading(200, 10, number(4, 100)) + clock_reading(3, 110))));
  EXPECT_THAT(slice_lines(store),
              ElementsAre("primary @7", "before any @1050", "first @1150", "second @5250", "chained @5310"));
  EXPECT_THAT(store.warnings(), IsEmpty());

  EXPECT_THAT(
      slice_lines(open_trace(packet(text(6, number(2, 3) + clock_reading(3, 100) + clock_reading(6, 1100))) +
                             instant_at(1150, 0, "boot"))),
      ElementsAre("boot @150"));
}

TEST(Clocks, SequenceClocksAreScaledAndAdvancedByEveryPacket) {
  const std::string incremental = number(3, 1) + number(4, 1000);
  const Store store =
      open_trace(packet_at(77, text(59, number(58, 65)) +
                                   text(6, clock_reading(6, 9000) + clock_reading(64, 5, number(4, 1000)) +
                                               clock_reading(65, 5, incremental))) +
                 packet(text(6, clock_reading(6, 100) + clock_reading(65, 0)), 2) + instant_at(1, 0, "a") +
                 packet_at(2, text(39, "")) + instant_on_clock(64, 105, "absolute") +
                 instant_on_clock(65, 3, "other sequence", 2) + instant_at(4, 0, "b") +
                 packet(text(6, clock_reading(6, 50000) + clock_reading(65, 0, incremental))) +
                 instant_at(1, 0, "started over") + instant_on_clock(65, 3, "no snapshot", 3));
  EXPECT_THAT(slice_lines(store), ElementsAre("other sequence @103", "a @10000", "b @16000",
                                              "started over @51000", "absolute @109000"));
  EXPECT_THAT(store.warnings(), ElementsAre("Skipped bundles of Android log lines: 1.",
                                            "Skipped events without a usable time: 1."));
}

TEST(Clocks, UntiedClocksAndImpossibleTimesAreReported) {
  EXPECT_THAT(open_trace(instant_on_clock(3, 1, "alone")).warnings(), IsEmpty());
  const Store store =
      open_trace(instant_on_clock(3, 1, "a") + instant_on_clock(6, 2, "b") + instant_at(INT64_MAX, 0, "c"));
  EXPECT_THAT(slice_lines(store), ElementsAre("a @1", "b @2"));
  EXPECT_THAT(store.warnings(),
              ElementsAre(HasSubstr("No snapshot ties clock 3"), "Skipped events without a usable time: 1."));
}

TEST(LegacyEvents, HaveTheirThreadAndTimeFromTheSequence) {
  const auto event = [](const std::string& time, char phase, const std::string& more = {}) {
    return packet(text(11, time + text(6, number(1, 1) + number(2, phase) + more)));
  };
  const Store store = open_trace(
      packet(text(43, number(1, 4) + text(6, "Browser"))) +
      packet(text(44, number(1, 4) + number(2, 5) + number(6, 100)) + text(12, interned(2, 1, "task"))) +
      event(number(1, 1), 'B') + event(number(16, 500), 'X', number(3, 2) + number(19, 6)) +
      event(number(1, 3), 'E'));
  EXPECT_THAT(slice_lines(store), ElementsAre("task 101000..104000", "task 500000..502000"));
  EXPECT_THAT(track_lines(store), ElementsAre("4/CPU threads/Thread 5", "4/CPU threads/Thread 6"));
  EXPECT_EQ(store.processes().at(0).name, "Browser");
}

TEST(LegacyEvents, AsyncSlicesPairByIdAndName) {
  const Store store =
      open_trace(thread_track(1, 1, 1, "Main") + legacy_at(1, 'b', "load", number(6, 1)) +
                 legacy_at(2, 'b', "load", number(6, 2)) + legacy_at(3, 'b', "parse", number(6, 1)) +
                 legacy_at(4, 'n', "step", number(6, 1)) + legacy_at(5, 'e', "load", number(6, 1)) +
                 legacy_at(6, 'e', "parse", number(6, 1)) + legacy_at(7, 'e', "", number(6, 2)) +
                 legacy_at(8, 'S', "fetch", number(6, 1)) + legacy_at(9, 'T', "fetch", number(6, 1)) +
                 legacy_at(10, 'F', "fetch", number(6, 1)));
  EXPECT_THAT(slice_lines(store),
              ElementsAre("load 1..5", "load 2..7", "parse 3..6", "step @4", "fetch 8..10", "fetch @9"));
  EXPECT_THAT(track_lines(store), ElementsAre("1/Other tracks/load", "1/Other tracks/fetch"));
}

TEST(LegacyEvents, LocalIdsBelongToTheProcessThatWroteThem) {
  std::string trace;
  for (const int pid : {1, 2}) {
    const auto event = [&](int64_t time, char phase) {
      return packet_at(
          time, text(11, number(11, 0) + text(23, "load") + text(6, number(2, phase) + number(10, 7))), pid);
    };
    trace += thread_track(pid, pid, pid, "Main") + packet(text(59, text(11, number(11, pid))), pid) +
             event(pid, 'b') + event(10 + pid, 'e');
  }
  const Store store = open_trace(trace);
  EXPECT_THAT(slice_lines(store), ElementsAre("load 1..11", "load 2..12"));
  EXPECT_THAT(track_lines(store), ElementsAre("1/Other tracks/load", "2/Other tracks/load"));
}

TEST(LegacyEvents, FlowsCountersInstantsAndMetadata) {
  const auto whole = [](int64_t time, std::string_view name, const std::string& more = {}) {
    return legacy_at(time, 'X', name, number(3, 1) + more);
  };
  const Store store = open_trace(
      thread_track(1, 1, 1, "") +
      legacy_at(0, 'M', "thread_name", {}, text(4, text(10, "name") + text(6, "Named"))) + whole(0, "a") +
      legacy_at(10, 's', "flow", number(6, 3)) + whole(2000, "b") +
      legacy_at(2010, 't', "flow", number(6, 3)) + legacy_at(3500, 'f', "flow", number(6, 3)) +
      whole(4000, "c", number(8, 9) + number(13, 2)) + whole(6000, "d", number(8, 9) + number(13, 1)) +
      legacy_at(1, 'C', "cats", {}, text(4, text(10, "black") + number(4, 2))) +
      legacy_at(2, 'i', "global", number(14, 1)) + legacy_at(3, 'O', "object") + legacy_at(4, 'v', "dump") +
      legacy_at(5, '?', "odd"));
  EXPECT_THAT(arrow_lines(store), ElementsAre("a>b", "b>c", "c>d"));
  EXPECT_THAT(counter_lines(store), ElementsAre("cats black [] 1=2"));
  EXPECT_THAT(track_lines(store),
              ElementsAre("0/Other tracks/Instants", "1/CPU threads/Named 1", "1/Counters/cats black"));
  EXPECT_EQ(store.instant_count(), 2U);
  EXPECT_THAT(store.warnings(), ElementsAre("Skipped legacy events of the unknown phase \"?\": 1.",
                                            "Skipped memory dumps: 1."));
}

}  // namespace
}  // namespace sightline::test
