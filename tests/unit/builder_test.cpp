// What importers need of the store's builder: nesting at any size, open slices, counters, flows and limits.
#include <gmock/gmock.h>

#include <cmath>
#include <numeric>
#include <random>

#include "base/text.h"
#include "capture/store/store_builder.h"
#include "capture/timeline/clock_map.h"
#include "support/slices.h"

namespace sightline::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;
using testing::UnorderedElementsAre;

class Building : public testing::Test {
 protected:
  TrackId add_track(TrackKind kind = TrackKind::kThread) { return builder.add_track({process, kind}); }
  void add(TrackId on, std::string_view name, Interval time, const std::vector<FlowStep>& flows = {}) {
    builder.add_slice(on, {name, "test"}, {.time = time, .flows = flows});
  }
  const Store& finish() { return store = std::move(builder).finish(); }
  std::vector<std::string> arrows() const {
    std::vector<std::string> found;
    for (const Flow& flow : store.flows())
      found.push_back(concat(store.name(flow.from).text, ">", store.name(flow.to).text));
    return found;
  }

  StoreBuilder builder;
  ProcessId process = builder.add_process(1, "p");
  TrackId track = add_track();
  Store store;
};

// The rule of nesting, in its plainest form: the lane and depth of each interval.
std::vector<std::pair<uint32_t, uint32_t>> nest_plainly(const std::vector<Interval>& times) {
  std::vector<size_t> order(times.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](size_t a, size_t b) {
    return times[a].start != times[b].start ? times[a].start < times[b].start : times[a].end > times[b].end;
  });
  std::vector<std::pair<uint32_t, uint32_t>> levels(times.size());
  std::vector<std::vector<int64_t>> lanes;
  for (const size_t i : order) {
    for (uint32_t lane = 0;; ++lane) {
      std::vector<int64_t>& open = lane < lanes.size() ? lanes[lane] : lanes.emplace_back();
      while (!open.empty() && open.back() <= times[i].start) open.pop_back();
      if (!open.empty() && open.back() < times[i].end) continue;
      levels[i] = {lane, static_cast<uint32_t>(open.size())};
      open.push_back(times[i].end);
      break;
    }
  }
  return levels;
}

struct Disorder {
  size_t count;
  // How far a slice may start from its turn, and how long it may be.
  uint64_t spread;
  uint64_t length;
  int64_t unit;
};

class Nesting : public Building, public testing::WithParamInterface<Disorder> {};

TEST_P(Nesting, FollowsThePlainRuleAndKeepsArgumentsAndArrowsWithTheirSlices) {
  const Disorder disorder = GetParam();
  std::mt19937_64 random;
  std::vector<Interval> times(disorder.count);
  const SliceName name{"slice", "test"};
  for (size_t i = 0; i < times.size(); ++i) {
    const auto start = static_cast<int64_t>(3 * i + random() % disorder.spread);
    times[i] = {start * disorder.unit,
                (start + static_cast<int64_t>(random() % disorder.length)) * disorder.unit};
    const Argument index{"index", static_cast<int64_t>(i)};
    const FlowStep step{i / 100, i % 100 == 0 ? FlowPhase::kBegin : FlowPhase::kEnd};
    builder.add_slice(track, name,
                      {.time = times[i], .arguments = {&index, 1}, .flows = {&step, i % 100 < 2 ? 1U : 0U}});
  }
  finish();
  const auto index_of = [&](SliceRef slice) {
    return static_cast<size_t>(std::get<int64_t>(store.arguments(slice)[0].value));
  };
  const auto expected = nest_plainly(times);
  const std::vector<Row>& rows = store.tracks().at(0).rows;
  size_t count = 0;
  for (uint32_t row = 0; row < rows.size(); ++row) {
    for (size_t i = 0; i < rows[row].size(); ++i, ++count) {
      const size_t index = index_of({0, row, i});
      ASSERT_EQ(rows[row].time(i), times[index]);
      ASSERT_EQ(std::pair(rows[row].lane(), rows[row].depth()), expected[index]) << index;
    }
  }
  EXPECT_EQ(count, times.size());
  ASSERT_EQ(store.flows().size(), times.size() / 100);
  for (const Flow& flow : store.flows()) ASSERT_EQ(index_of(flow.from) + 1, index_of(flow.to));
}

INSTANTIATE_TEST_SUITE_P(Store, Nesting,
                         testing::Values(Disorder{3000, 1, 10, 1}, Disorder{3000, 20, 30, 1},
                                         Disorder{3000, 20, 3000, 1}, Disorder{3000, 50, 9, 1'000'000'000},
                                         Disorder{70'000, 1'000'000, 100, 1}),
                         [](const auto& test) { return concat(test.index); });

TEST_F(Building, ArgumentsStayWithTheFewSlicesThatHaveThem) {
  const Argument argument{"key", true};
  builder.add_slice(track, {"child", "test"}, {{1, 2}, {&argument, 1}});
  add(track, "parent", {0, 3});
  add(track, "next", {4, 5});
  for (const Slice& slice : slices(finish())) EXPECT_EQ(slice.is_marked("key"), slice.name == "child");
}

TEST_F(Building, ColumnsKeepTheirContentsAsTheyGrowLarge) {
  std::vector<InternedSlice> run(1000);
  const NameId name = builder.intern({"slice", "test"});
  constexpr int64_t kCount = 600'000;
  for (int64_t next = 0; next < kCount; builder.add_slices(track, run)) {
    for (InternedSlice& slice : run) {
      slice = {{next * 10, next * 10 + (next == 432'101 ? 9 : next % 7)}, name};
      ++next;
    }
  }
  const Row& row = finish().tracks().at(0).rows.at(0);
  ASSERT_EQ(row.size(), kCount);
  for (int64_t i = 0; i < kCount; i += 97) ASSERT_EQ(row.time(i), (Interval{i * 10, i * 10 + i % 7}));
  EXPECT_EQ(row.longest(0, row.size()), 432'101U);
}

TEST_F(Building, EqualArgumentsAreKeptOnceAndOthersApart) {
  const auto set = [&](std::string_view key, ArgumentValue value) {
    const Argument argument{key, value};
    return builder.intern(std::span(&argument, 1));
  };
  const auto sets = [&] {
    std::vector<uint32_t> found{
        set("a", int64_t{1}), set("b", int64_t{1}), set("a", true), set("a", 1.0),
        set("a", 0.0),        set("a", -0.0),       set("a", NAN),  set("a", std::string_view("1"))};
    for (int64_t i = 2; i < 1000; ++i) found.push_back(set("a", i));
    return found;
  };
  const std::vector<uint32_t> first = sets();
  EXPECT_EQ(std::set(first.begin(), first.end()).size(), first.size());
  EXPECT_EQ(sets(), first);
}

TEST_F(Building, ASliceCanBeEndedLaterWithMoreArguments) {
  const Argument before[] = {{"kept", int64_t{1}}, {"replaced", int64_t{2}}};
  const Argument after[] = {{"replaced", int64_t{3}}, {"added", std::string_view("text")}};
  const SliceHandle outer = builder.begin_slice(track, {"outer", "test"}, {{10}, before});
  const SliceHandle inner = builder.begin_slice(track, {"inner", "test"}, {{10}});
  builder.end_slice(inner, 20);
  builder.end_slice(outer, 20, after);
  builder.end_slice(outer, 99);
  builder.begin_slice(track, {"open", "test"}, {{30}});
  builder.add_sample(add_track(TrackKind::kCounter), 50, 1);

  const std::vector<Slice> found = slices(finish());
  ASSERT_THAT(names_of(found), ElementsAre("outer", "inner", "open"));
  EXPECT_EQ(found[0].time, (Interval{10, 20}));
  EXPECT_EQ(store.row(found[1].ref).depth(), 1U);
  EXPECT_EQ(store.arguments(found[0].ref).size(), 3U);
  EXPECT_EQ(found[0].argument<int64_t>("replaced"), 3);
  EXPECT_EQ(found[0].argument<std::string_view>("added"), "text");
  EXPECT_EQ(found[2].time, (Interval{30, 50}));
  EXPECT_TRUE(found[2].is_marked("unfinished"));
  EXPECT_THAT(store.warnings(), ElementsAre(HasSubstr("never end")));
}

TEST_F(Building, InstantsCategoriesAndSkippedThingsAreCounted) {
  builder.add_slice(track, {"same", "b,a"}, {{0, 5}});
  builder.add_slice(track, {.text = "same", .category = "b,a", .instant = true}, {{7, 9}});
  builder.add_slice(track, {"backwards", "c"}, {{INT64_MAX, INT64_MIN}});
  builder.add_skipped("odd things");
  builder.add_skipped("odd things", 2);
  builder.add_skipped("others", 0);
  const std::vector<Slice> found = slices(finish());
  EXPECT_FALSE(store.name(found.at(0).ref).instant);
  EXPECT_TRUE(store.name(found.at(1).ref).instant);
  EXPECT_EQ(found[1].time, (Interval{7, 7}));
  EXPECT_EQ(found.at(2).time, (Interval{kLargestTime, kLargestTime}));
  EXPECT_EQ(store.instant_count(), 1U);
  EXPECT_THAT(store.categories(), ElementsAre("a", "b", "c"));
  EXPECT_THAT(store.warnings(), ElementsAre("Skipped odd things: 3."));
}

TEST_F(Building, TracksAreShownByProcessGroupAndOrder) {
  const ProcessId second = builder.add_process(2, "unnamed");
  builder.rename_process(second, "named");
  builder.set_process_order(second, -1);
  const TrackInfo infos[] = {{.process = process, .group_rank = rank::kThreads, .name = "late", .order = 5},
                             {.process = process, .group_rank = rank::kThreads, .name = "early", .thread = 9},
                             {.process = process, .group_rank = rank::kGpuQueues, .name = "gpu"},
                             {.process = second, .name = "second"},
                             {.process = builder.system(), .kind = TrackKind::kCpuCore, .name = "core"}};
  for (const TrackInfo& info : infos) add(builder.add_track(info), "slice", {0, 1});
  std::vector<std::string> names;
  for (const Track& shown : finish().tracks()) names.push_back(shown.info.name);
  EXPECT_THAT(names, ElementsAre("core", "second", "gpu", "early", "late"));
  EXPECT_TRUE(store.processes()[store.tracks()[0].info.process].is_system);
  EXPECT_EQ(store.processes()[second].name, "named");
}

TEST_F(Building, ACounterHoldsItsValuesForwardsOrBackwards) {
  for (const bool looks_back : {false, true}) {
    const TrackId id =
        builder.add_track({.process = process, .kind = TrackKind::kCounter, .looks_back = looks_back});
    for (const int64_t time : {30, 10, 20}) builder.add_sample(id, time, static_cast<double>(time) / 10);
    builder.add_sample(id, 15, NAN);
  }
  add(track, "slice", {0, 100});
  const Counter& forwards = finish().tracks().at(1).counter;
  EXPECT_EQ(forwards.span(0), (Interval{10, 20}));
  EXPECT_EQ(forwards.span(2), (Interval{30, 100}));
  EXPECT_EQ(forwards.sample_at(9), std::nullopt);
  EXPECT_EQ(forwards.sample_at(25), 1U);
  EXPECT_EQ(forwards.range(Interval{15, 25}).value().max, 2);
  EXPECT_FALSE(forwards.range(Interval{0, 9}));
  const Counter& backwards = store.tracks().at(2).counter;
  EXPECT_EQ(backwards.span(2), (Interval{20, 30}));
  EXPECT_EQ(backwards.sample_at(25), 2U);
  EXPECT_EQ(backwards.sample_at(31), std::nullopt);
  EXPECT_EQ(backwards.range(Interval{15, 25}).value().min, 2);
  EXPECT_THAT(store.warnings(), ElementsAre("Skipped counter values that are not finite numbers: 2."));
}

TEST_F(Building, ACountersRangeAgreesWithBruteForce) {
  std::mt19937 random;
  std::vector<double> values(5000);
  const TrackId id = add_track(TrackKind::kCounter);
  for (size_t i = values.size(); i-- != 0;)
    builder.add_sample(id, static_cast<int64_t>(i), values[i] = static_cast<double>(random()) - 2e9);
  const Counter& counter = finish().tracks().at(0).counter;
  for (int round = 0; round < 300; ++round) {
    const int64_t first = random() % 5000;
    const int64_t last = first + static_cast<int64_t>(random() % (5000 - first));
    const auto [least, most] = std::minmax_element(values.begin() + first, values.begin() + last + 1);
    const ValueRange range = counter.range(Interval{first, last}).value();
    ASSERT_THAT(std::pair(range.min, range.max), Pair(*least, *most));
  }
}

TEST_F(Building, FlowsCrossProcessesBranchAndUseTheirIdsAgain) {
  const TrackId other = builder.add_track({builder.add_process(2, "q")});
  add(other, "c", {20, 21}, {{1, FlowPhase::kEnd}, {2, FlowPhase::kBranch}});
  add(track, "a", {0, 1}, {{1, FlowPhase::kBegin}, {2, FlowPhase::kBegin}});
  add(other, "b", {10, 11}, {{1, FlowPhase::kStep}});
  add(track, "d", {30, 31}, {{1, FlowPhase::kBegin}, {2, FlowPhase::kBranch}});
  add(track, "e", {40, 41}, {{1, FlowPhase::kEnd}});
  add(track, "orphan", {50, 51}, {{1, FlowPhase::kEnd}});
  add(track, "wait", {60, 90}, {{3, FlowPhase::kEnd}});
  add(other, "work", {70, 80}, {{3, FlowPhase::kBegin}});
  finish();
  EXPECT_THAT(arrows(), UnorderedElementsAre("a>b", "b>c", "a>c", "a>d", "d>e", "work>wait"));
  EXPECT_EQ(store.flows_from(slices(store, {}, "a").at(0).ref).size(), 3U);
  EXPECT_EQ(store.flows_to(slices(store, {}, "c").at(0).ref).size(), 2U);
}

TEST_F(Building, FlowPointsBindToTheInnermostOrTheNextSlice) {
  builder.add_flow_point(track, 15, {1, FlowPhase::kBegin}, FlowBinding::kEnclosing);
  builder.add_flow_point(track, 25, {1, FlowPhase::kStep}, FlowBinding::kEnclosing);
  builder.add_flow_point(track, 35, {1, FlowPhase::kEnd}, FlowBinding::kNext);
  builder.add_flow_point(track, 35, {2, FlowPhase::kBegin}, FlowBinding::kEnclosing);
  builder.add_flow_point(add_track(), 35, {2, FlowPhase::kEnd}, FlowBinding::kNext);
  add(track, "outer", {0, 30});
  add(track, "inner", {10, 20});
  add(track, "next", {40, 50});
  add(track, "its child", {40, 45});
  finish();
  ASSERT_THAT(arrows(), ElementsAre("outer>next", "inner>outer"));
  EXPECT_EQ(store.flows()[0].span(), (Interval{25, 40}));
  EXPECT_THAT(store.warnings(), ElementsAre("Skipped flow events that lie in no slice: 2."));
}

TEST_F(Building, FlowsInARangeAgreeWithBruteForce) {
  std::mt19937 random;
  const TrackId other = add_track();
  for (uint64_t id = 0; id < 1500; ++id) {
    const int64_t start = random() % 100'000;
    const int64_t end = start + static_cast<int64_t>(random() % (id % 100 == 0 ? 50'000 : 100)) - 20;
    add(track, "from", {start, start}, {{id, FlowPhase::kBegin}});
    add(other, "to", {end, end}, {{id, FlowPhase::kEnd}});
  }
  finish();
  for (int round = 0; round < 100; ++round) {
    const int64_t start = random() % 120'000;
    const Interval range{start, start + static_cast<int64_t>(random() % 1000)};
    std::vector<Flow> expected;
    for (const Flow& flow : store.flows()) {
      if (flow.span().start <= range.end && flow.span().end >= range.start) expected.push_back(flow);
    }
    const std::vector<Flow> found = store.flows_in(range, SIZE_MAX);
    ASSERT_TRUE(std::is_permutation(found.begin(), found.end(), expected.begin(), expected.end()));
  }
  EXPECT_EQ(store.flows_in(store.bounds(), 7).size(), 7U);
}

// Why ten slices, each made by `time` and spread over that many tracks, are refused; or nothing.
std::string refusal_of_ten(const StoreLimits& limits, Interval (*time)(int64_t), uint32_t tracks = 1) {
  StoreBuilder builder(limits);
  const ProcessId process = builder.add_process(1, "p");
  for (uint32_t i = 0; i < tracks; ++i) builder.add_track({process});
  for (uint32_t i = 0; i < 10; ++i) builder.add_slice(i % tracks, {"slice", "test"}, {time(i)});
  Progress progress;
  const Result<Store> store = std::move(builder).finish(progress);
  return store ? "" : store.error().message;
}

TEST(StoreLimits, AreReachedAndNotPassed) {
  const auto nested = [](int64_t i) { return Interval{i, 100 - i}; };
  const auto staggered = [](int64_t i) { return Interval{i, 100 + i}; };
  EXPECT_THAT(refusal_of_ten({10, 1, 10, 1, 160}, nested), IsEmpty());
  EXPECT_THAT(refusal_of_ten({10, 1, 1, 10, 160}, staggered), IsEmpty());
  EXPECT_THAT(refusal_of_ten({.slices = 9}, nested), HasSubstr("more than 9 slices"));
  EXPECT_THAT(refusal_of_ten({.tracks = 2}, nested, 3), HasSubstr("more than 2 tracks"));
  EXPECT_THAT(refusal_of_ten({.nesting_depth = 9}, nested), HasSubstr("more than 9 deep"));
  EXPECT_THAT(refusal_of_ten({.lanes = 9}, staggered), HasSubstr("more than 9 slices of one track overlap"));
  EXPECT_THAT(refusal_of_ten({.memory_bytes = 159}, nested),
              HasSubstr("do not fit into this machine's memory"));
}

TEST_F(Building, FinishingCanBeCancelled) {
  add(track, "slice", {0, 1});
  Progress progress;
  progress.cancelled = true;
  const Result<Store> result = std::move(builder).finish(progress);
  ASSERT_FALSE(result);
  EXPECT_EQ(result.error().message, cancellation().message);
}

}  // namespace
}  // namespace sightline::test
