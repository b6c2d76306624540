// What each phase of the trace event format becomes.
#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "base/text.h"
#include "import/files.h"
#include "support/slices.h"

namespace sightline::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;
using testing::UnorderedElementsAre;

TEST(ChromeSlices, NestByStartThenLengthThenOrderInTheFile) {
  const Store store = open_bytes(R"([
    {"ph":"X","name":"short","tid":1,"ts":0,"dur":2},
    {"ph":"B","name":"first","tid":1,"ts":0}, {"ph":"X","name":"second","tid":1,"ts":0,"dur":5},
    {"ph":"B","name":"third","tid":1,"ts":0}, {"ph":"E","tid":1,"ts":5}, {"ph":"E","tid":1,"ts":5},
    {"ph":"B","name":"next","tid":1,"ts":5}, {"ph":"E","tid":1,"ts":6}])");
  EXPECT_THAT(outline(store),
              ElementsAre("Thread 1/0 first 0+5000", "Thread 1/0 next 5000+1000", "Thread 1/1 second 0+5000",
                          "Thread 1/2 third 0+5000", "Thread 1/3 short 0+2000"));
  EXPECT_THAT(store.warnings(), IsEmpty());
  EXPECT_EQ(store.format(), "Chrome JSON");
}

TEST(ChromeSlices, GiveTheSameTreeInAnyOrder) {
  std::vector<std::string> events;
  for (int i = 0; i < 20; ++i) {
    events.push_back(concat(R"({"ph":"B","name":"outer)", i, R"(","ts":)", i * 10, "},"));
    events.push_back(concat(R"({"ph":"B","name":"inner","ts":)", i * 10 + 1, "},"));
    events.push_back(concat(R"({"ph":"X","name":"leaf","dur":1,"ts":)", i * 10 + 2, "},"));
    for (const int end : {5, 7}) events.push_back(concat(R"({"ph":"E","ts":)", i * 10 + end, "},"));
  }
  const auto tree = [&] {
    std::string text = "[";
    for (const std::string& event : events) text += event;
    return outline(open_bytes(text + "]"));
  };
  const std::vector<std::string> in_order = tree();
  ASSERT_EQ(in_order.size(), 60U);
  EXPECT_EQ(in_order.back(), "Thread/2 leaf 192000+1000");
  std::shuffle(events.begin(), events.end(), std::mt19937(1));
  EXPECT_EQ(tree(), in_order);
}

TEST(ChromeSlices, CountStrayEndsAndMarkUnclosedBegins) {
  const Store store = open_bytes(R"([
    {"ph":"B","name":"a","tid":1,"ts":0}, {"ph":"E","name":"stray","tid":1,"ts":1},
    {"ph":"E","name":"a","tid":1,"ts":4},
    {"ph":"B","name":"renamed","tid":2,"ts":0}, {"ph":"E","name":"other","tid":2,"ts":3},
    {"ph":"B","name":"open","tid":3,"ts":1}, {"ph":"X","name":"running","tid":4,"ts":2,"dur":-1}])");
  EXPECT_THAT(outline(store), ElementsAre("Thread 1/0 a 0+4000", "Thread 2/0 renamed 0+3000",
                                          "Thread 3/0 open 1000+3000", "Thread 4/0 running 2000+2000"));
  EXPECT_TRUE(slices(store, {}, "open").at(0).is_marked("unfinished"));
  EXPECT_THAT(store.warnings(),
              UnorderedElementsAre(HasSubstr("no begin event matches: 1."), HasSubstr("never end")));
}

TEST(ChromeSlices, ThatOverlapBothSurvive) {
  const Store store =
      open_bytes(R"([{"ph":"X","name":"a","ts":3,"dur":3.776}, {"ph":"X","name":"b","ts":5,"dur":2}])");
  EXPECT_THAT(outline(store), ElementsAre("Thread/0 a 3000+3776", "Thread/0 b 5000+2000"));
}

TEST(ChromeSlices, KeepTheArgumentsOfBothEnds) {
  const Store store = open_bytes(R"([
    {"ph":"B","name":"a","cat":"x,y","ts":0,"args":{"n":1,"state":"old","real":0.5,"yes":true,"none":null,
      "data":{"size":{"w":3}},"list":[1, {"k": "a b"}],"huge":18446744073709551615,"nan":NaN,"k\"ey":"\u00e9"}},
    {"ph":"E","ts":1,"args":{"state":"new"}}])");
  const Slice slice = slices(store).at(0);
  EXPECT_EQ(slice.category, "x,y");
  EXPECT_EQ(slice.argument<int64_t>("n"), 1);
  EXPECT_EQ(slice.argument<double>("real"), 0.5);
  EXPECT_TRUE(slice.is_marked("yes"));
  EXPECT_EQ(slice.argument<int64_t>("data.size.w"), 3);
  const std::pair<const char*, const char*> texts[] = {
      {"state", "new"}, {"none", "null"}, {"list", R"([1,{"k":"a b"}])"}, {"huge", "18446744073709551615"},
      {"nan", "NaN"},   {"k\"ey", "é"}};
  for (const auto& [key, text] : texts) EXPECT_EQ(slice.argument<std::string_view>(key), text) << key;
}

TEST(ChromeTimes, AreExactNanoseconds) {
  const std::pair<const char*, int64_t> cases[] = {{"1712195495505583.001", 1712195495505583001},
                                                   {"1712195495505583.002", 1712195495505583002},
                                                   {"\"690000\"", 690'000'000},
                                                   {"1.5e3", 1'500'000},
                                                   {"1.7121954955055835E+15", 1712195495505583500},
                                                   {"25e-3", 25},
                                                   {"0.0005", 1},
                                                   {"1e-9", 0},
                                                   {"-2.25", -2250}};
  for (const auto& [text, nanoseconds] : cases) {
    const Store store = open_bytes(
        concat(R"({"displayTimeUnit":"ns","traceEvents":[{"ph":"X","dur":"1","ts":)", text, "}]}"));
    EXPECT_EQ(slices(store).at(0).time, (Interval{nanoseconds, nanoseconds + 1000})) << text;
  }
}

TEST(ChromeTimes, ThatAreMissingOrUnusableAreCounted) {
  const Store store = open_bytes(R"([{"ph":"X","name":"no ts","dur":1}, {"ph":"X","name":"no dur","ts":2},
    {"ph":"X","ts":"soon","dur":1}, {"ph":"X","ts":1e30,"dur":1}, {"ph":"X","ts":1,"dur":-5}])");
  EXPECT_THAT(outline(store), ElementsAre("Thread/0 no ts 0+1000", "Thread/0 no dur 2000+0"));
  EXPECT_TRUE(slices(store, {}, "no dur").at(0).is_marked("untimed"));
  EXPECT_THAT(store.warnings(),
              UnorderedElementsAre(HasSubstr("at time 0: 1."), HasSubstr("microseconds: 2."),
                                   HasSubstr("end before they start: 1.")));
}

TEST(ChromeMetadata, NamesAndOrdersProcessesAndThreadsWhereverItStands) {
  const Store store = open_bytes(R"([
    {"ph":"X","name":"a","pid":7,"tid":8,"ts":0,"dur":1}, {"ph":"X","name":"b","pid":"7","tid":"9","ts":0,"dur":1},
    {"ph":"X","name":"c","pid":"Spans","tid":"Loader","ts":0,"dur":1},
    {"ph":"M","name":"thread_name","pid":7.0,"tid":8.0,"args":{"name":"Render"}},
    {"ph":"M","name":"thread_sort_index","pid":7,"tid":9,"args":{"sort_index":-1}},
    {"ph":"M","name":"process_sort_index","pid":"Spans","args":{"sort_index":-5}},
    {"ph":"M","name":"process_labels","pid":7,"args":{"labels":"Level 3"}},
    {"ph":"M","name":"num_cpus","pid":7,"args":{"number":4}},
    {"ph":"M","name":"process_name","pid":7,"args":{"name":"Game"}}])");
  EXPECT_THAT(outline(store), ElementsAre("Loader/0 c 0+1000", "Thread 9/0 b 0+1000", "Render/0 a 0+1000"));
  ASSERT_EQ(store.processes().size(), 2U);
  EXPECT_EQ(store.processes()[0].name, "Game (Level 3)");
  EXPECT_EQ(store.processes()[0].pid, 7U);
  EXPECT_THAT(store.processes()[0].facts, ElementsAre(Pair("num_cpus", "4")));
  EXPECT_EQ(store.processes()[1].name, "Spans");
}

TEST(ChromeSlices, OfVulkanProfilerNeedNoNumericThreadAndNoNameAtTheEnd) {
  const Store store = open_bytes(R"({"traceEvents":[
    {"name":"Frame #4","cat":"Frames","ph":"B","ts":0.0,"pid":0},
    {"name":"Shadows","ph":"B","ts":1.5,"pid":0,"tid":"VkQueue 0x00AB","args":null},
    {"name":"Sky","ph":"B","ts":2,"pid":0,"tid":"Debug labels"},
    {"ph":"E","ts":3,"pid":0,"tid":"Debug labels"}, {"ph":"E","ts":4,"pid":0,"tid":"VkQueue 0x00AB"},
    {"ph":"C","ts":1.5,"pid":0,"tid":"VkQueue 0x00AB","args":{"Cycles":90}},
    {"name":"Frame #4","ph":"E","ts":5,"pid":0}],"otherData":{}})");
  EXPECT_THAT(outline(store), ElementsAre("VkQueue 0x00AB/0 Shadows 1500+2500", "Thread/0 Frame #4 0+5000",
                                          "Debug labels/0 Sky 2000+1000"));
  EXPECT_EQ(store.tracks()[0].info.kind, TrackKind::kGpuQueue);
  EXPECT_THAT(counters(store), ElementsAre("Cycles: 1500=90"));
  EXPECT_THAT(store.warnings(), IsEmpty());
}

TEST(ChromeInstants, GoToTheirScope) {
  const Store store =
      open_bytes(R"([{"ph":"i","name":"thread","tid":1,"ts":1}, {"ph":"I","name":"old","tid":1,"ts":2},
    {"ph":"R","name":"mark","tid":1,"ts":3}, {"ph":"i","s":"p","name":"process","tid":1,"ts":4},
    {"ph":"i","s":"g","name":"global","tid":1,"ts":5}])");
  EXPECT_THAT(outline(store),
              ElementsAre("Instants/0 global 5000+0", "Thread 1/0 thread 1000+0", "Thread 1/0 old 2000+0",
                          "Thread 1/0 mark 3000+0", "Instants/0 process 4000+0"));
  EXPECT_EQ(store.instant_count(), 5U);
  EXPECT_TRUE(store.processes()[store.tracks()[0].info.process].is_system);
}

TEST(ChromeCounters, HaveATrackForEachNameIdAndSeries) {
  const Store store = open_bytes(R"([{"ph":"C","name":"pets","ts":2,"args":{"cats":3,"dogs":"4.5"}},
    {"ph":"C","name":"pets","ts":1,"args":{"cats":1,"dogs":"many"}}, {"ph":"C","name":"heap","id":7,"ts":1,"args":{"value":9}}])");
  EXPECT_THAT(counters(store),
              ElementsAre("pets cats: 1000=1 2000=3", "pets dogs: 2000=4.5", "heap [7]: 1000=9"));
  EXPECT_THAT(store.warnings(), ElementsAre(HasSubstr("not finite numbers: 1.")));
}

TEST(ChromeAsync, NestsWithinAnIdAndKeepsIdsApart) {
  const Store store = open_bytes(R"([
    {"ph":"e","name":"load","cat":"c","id":"0x1","tid":2,"ts":9,"args":{"bytes":5}},
    {"ph":"b","name":"load","cat":"c","id":"0x1","tid":1,"ts":0}, {"ph":"b","name":"read","cat":"c","id":"0x1","ts":1},
    {"ph":"n","name":"half","cat":"c","id":"0x1","ts":2}, {"ph":"e","cat":"c","id":"0x1","ts":3},
    {"ph":"b","name":"load","cat":"c","id":2,"ts":4}, {"ph":"e","name":"load","cat":"c","id":"2","ts":5},
    {"ph":"e","name":"load","cat":"other","id":"0x1","ts":6}])");
  EXPECT_THAT(outline(store), ElementsAre("load/0 load 0+9000", "load/1 read 1000+2000", "load/2 half 2000+0",
                                          "load (2)/0 load 4000+1000"));
  EXPECT_EQ(slices(store).at(0).argument<int64_t>("bytes"), 5);
  EXPECT_THAT(store.warnings(), ElementsAre(HasSubstr("no begin matches: 1.")));
}

TEST(ChromeAsync, LocalIdsStayInTheirProcessAndGlobalOnesDoNot) {
  const Store store = open_bytes(R"([
    {"ph":"b","name":"local","pid":1,"id2":{"local":"0x1"},"ts":0}, {"ph":"e","name":"local","pid":2,"id2":{"local":"0x1"},"ts":1},
    {"ph":"e","name":"local","pid":1,"id2":{"local":"0x1"},"ts":2},
    {"ph":"b","name":"global","pid":1,"id2":{"global":"0x1"},"ts":3}, {"ph":"e","name":"global","pid":2,"id2":{"global":"0x1"},"ts":4},
    {"ph":"b","name":"plain","pid":1,"id":5,"ts":5}, {"ph":"b","name":"plain","pid":2,"id":5,"ts":6},
    {"ph":"e","name":"plain","pid":1,"id":5,"ts":7}, {"ph":"e","name":"plain","pid":2,"id":5,"ts":9}])");
  EXPECT_THAT(outline(store), ElementsAre("local/0 local 0+2000", "global/0 global 3000+1000",
                                          "plain/0 plain 5000+2000", "plain/0 plain 6000+3000"));
}

TEST(ChromeAsync, LegacyStepsDivideTheirOperation) {
  const Store store = open_bytes(R"([
    {"ph":"S","name":"get","id":1,"ts":0}, {"ph":"T","name":"get","id":1,"ts":1,"args":{"step":"dns"}},
    {"ph":"T","name":"get","id":1,"ts":3,"args":{"step":"body"}}, {"ph":"F","name":"get","id":1,"ts":6},
    {"ph":"S","name":"put","id":1,"ts":0}, {"ph":"p","name":"put","id":1,"ts":2,"args":{"step":"sent"}},
    {"ph":"F","name":"put","id":1,"ts":5}])");
  EXPECT_THAT(outline(store),
              ElementsAre("get/0 get 0+6000", "get/1 get: dns 1000+2000", "get/1 get: body 3000+3000",
                          "put/0 put 0+5000", "put/1 put: sent 0+2000"));
}

TEST(ChromeFlows, BindToTheEnclosingOrTheNextSlice) {
  const Store store = open_bytes(R"([
    {"ph":"f","name":"f","id":"a","pid":2,"ts":21}, {"ph":"t","name":"f","id":"a","pid":1,"tid":2,"ts":11},
    {"ph":"s","name":"f","id":"a","pid":1,"ts":3},
    {"ph":"s","name":"f","id":"b","pid":1,"ts":8}, {"ph":"f","bp":"e","name":"f","id":"b","pid":2,"ts":21},
    {"ph":"f","name":"f","id":"lone","pid":2,"ts":21},
    {"ph":"X","name":"outer","pid":1,"ts":0,"dur":9}, {"ph":"X","name":"inner","pid":1,"ts":2,"dur":2},
    {"ph":"B","name":"middle","pid":1,"tid":2,"ts":10}, {"ph":"E","pid":1,"tid":2,"ts":12},
    {"ph":"X","name":"around","pid":2,"ts":20,"dur":2}, {"ph":"X","name":"next","pid":2,"ts":25,"dur":1}])");
  EXPECT_THAT(arrows(store), ElementsAre("inner > middle", "middle > next", "outer > around"));
  EXPECT_THAT(store.warnings(), ElementsAre(HasSubstr("other end is not in the file: 1.")));
}

TEST(ChromeFlows, WithBindIdChainAndFanOut) {
  const Store store = open_bytes(R"([
    {"ph":"X","name":"a","pid":1,"ts":0,"dur":1,"bind_id":"0x5","flow_out":true},
    {"ph":"B","name":"b","pid":2,"ts":2,"bind_id":"0x5","flow_in":true,"flow_out":true}, {"ph":"E","pid":2,"ts":3},
    {"ph":"X","name":"c","pid":3,"ts":4,"dur":1,"bind_id":"0x5","flow_in":true},
    {"ph":"X","name":"d","pid":3,"ts":6,"dur":1,"bind_id":"0x5","flow_in":true}])");
  EXPECT_THAT(arrows(store), ElementsAre("a > b", "b > c", "b > d"));
}

TEST(ChromeEvents, ThatAreNotShownAreCounted) {
  const Store store = open_bytes(R"json({"samples":[{"ts":1,"sf":1},{"ts":2}],
    "systemTraceEvents":"# tracer: nop\n a-1 [000] 1.0: sched_switch\n a-1 [000] 2.0: sched_switch\n",
    "traceEvents":[{"ph":"P"},{"ph":"N"},{"ph":"O"},{"ph":"D"},{"ph":"v"},{"ph":"("},{"ph":"c"},{"ph":"ZZ"},{"name":"x"},7]})json");
  EXPECT_THAT(store.warnings(),
              UnorderedElementsAre("Skipped stack samples: 3.", "Skipped object events: 3.",
                                   "Skipped memory dumps: 1.", HasSubstr("link events: 1."),
                                   HasSubstr("clock sync events: 1."), HasSubstr("unknown phase: 1."),
                                   HasSubstr("(\"ph\"): 1."), HasSubstr("not objects: 1."),
                                   HasSubstr("systemTraceEvents\": 2.")));
}

}  // namespace
}  // namespace sightline::test
