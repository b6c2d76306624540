// The store, and the JSON that is made of it or instead of it.
#include <gmock/gmock.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <random>
#include <set>

#include "capture/export.h"
#include "capture/store/store_builder.h"
#include "capture/timeline/chrome_json_writer.h"
#include "capture/timeline/json_encoder.h"
#include "support/scratch.h"
#include "support/slices.h"
#include "unit/sample.h"

namespace sightline::test {
namespace {

using nlohmann::json;

std::vector<Interval> random_intervals(std::mt19937& random, size_t count) {
  std::vector<Interval> intervals(count);
  int64_t around = 0;
  for (Interval& interval : intervals) {
    around += static_cast<int64_t>(random() % 20);
    interval.start = around + static_cast<int64_t>(random() % 60);
    interval.end = interval.start + static_cast<int64_t>(random() % (random() % 4 == 0 ? 200 : 10));
  }
  return intervals;
}

void add_track_of(TimelineSink& sink, const std::vector<Interval>& intervals) {
  const TrackId track = sink.add_track({.process = sink.add_process(1, "p"), .thread = 1});
  for (size_t i = 0; i < intervals.size(); ++i) {
    const Argument index{"index", static_cast<int64_t>(i)};
    sink.add_slice(track, {"slice", "test"}, {intervals[i], {&index, 1}});
  }
}

Store store_of(const std::vector<Interval>& intervals) {
  StoreBuilder builder;
  add_track_of(builder, intervals);
  return std::move(builder).finish();
}

TEST(Store, NestsWhatFitsAndOpensALaneForWhatDoesNot) {
  const Store store = store_of({{20, 30}, {0, 100}, {90, 120}, {20, 25}, {100, 110}});
  std::vector<std::pair<uint32_t, uint32_t>> places;
  for (const Slice& slice : slices(store))
    places.emplace_back(store.row(slice.ref).lane(), store.row(slice.ref).depth());
  using testing::Pair;
  EXPECT_THAT(places, testing::ElementsAre(Pair(0, 0), Pair(0, 1), Pair(0, 2), Pair(1, 0), Pair(0, 0)));
  EXPECT_EQ(store.bounds(), (Interval{0, 120}));
}

TEST(Store, RowsAreSortedAndEverySliceKeepsItsArgumentsAndHasAParent) {
  std::mt19937 random;
  const std::vector<Interval> intervals = random_intervals(random, 2000);
  const Store store = store_of(intervals);
  std::set<int64_t> seen;
  for (const Slice& slice : slices(store)) {
    const int64_t index = slice.argument<int64_t>("index").value();
    seen.insert(index);
    ASSERT_EQ(slice.time, intervals[static_cast<size_t>(index)]);
    const Row& row = store.row(slice.ref);
    ASSERT_TRUE(slice.ref.index == 0 || row.time(slice.ref.index - 1).end <= slice.time.start);
    if (row.depth() == 0) continue;
    const Row& above = slice.track().rows[slice.ref.row - 1];
    ASSERT_GE(above.time(above.first_starting_at(slice.time.start + 1) - 1).end, slice.time.end);
  }
  EXPECT_EQ(seen.size(), intervals.size());
}

TEST(Row, SearchesAgreeWithBruteForce) {
  std::mt19937 random;
  for (const size_t size : {1, 15, 16, 17, 255, 256, 257, 5000}) {
    SliceColumns columns;
    std::vector<int64_t> durations;
    int64_t end = 0;
    for (size_t i = 0; i < size; ++i) {
      const int64_t start = end + static_cast<int64_t>(random() % 3);
      durations.push_back(static_cast<int64_t>(random() % (random() % 2 == 0 ? 2 : 4'000'000'000)));
      end = start + durations.back();
      columns.push_back({{start, end}});
    }
    const Row row(0, 0, std::move(columns));
    for (int round = 0; round < 500; ++round) {
      const size_t first = round == 0 ? 0 : random() % size;
      const size_t last = round == 0 ? size : first + 1 + random() % (size - first);
      const size_t longest = row.longest(first, last);
      ASSERT_TRUE(longest >= first && longest < last);
      ASSERT_EQ(durations[longest], *std::max_element(durations.data() + first, durations.data() + last));

      const int64_t time = row.time(random() % size).end + static_cast<int64_t>(random() % 3) - 1;
      size_t starting = first;
      while (starting < size && row.time(starting).start < time) ++starting;
      ASSERT_EQ(row.first_starting_at(time, first), starting);
      size_t ending = 0;
      while (ending < size && row.time(ending).end < time) ++ending;
      ASSERT_EQ(row.first_ending_at(time), ending);
    }
  }
}

std::vector<json> slice_events(const std::string& text) {
  std::vector<json> events;
  const json document = json::parse(text);
  for (const json& event : document.at("traceEvents")) {
    if (event["ph"] == "X") events.push_back(event);
  }
  return events;
}

Interval time_of(const json& event) {
  const int64_t start = std::llround(event["ts"].get<double>() * 1000);
  return {start, start + std::llround(event["dur"].get<double>() * 1000)};
}

std::string exported(const Store& store) {
  const ScratchDirectory scratch;
  EXPECT_TRUE(export_capture(store, scratch.file("a.json")));
  return contents_of(scratch.file("a.json"));
}

void expect_each_once_without_partial_overlap(const std::string& text,
                                              const std::vector<Interval>& intervals) {
  const std::vector<json> events = slice_events(text);
  ASSERT_EQ(events.size(), intervals.size());
  std::map<int, std::vector<Interval>> lanes;
  for (const json& event : events) {
    const Interval time = time_of(event);
    ASSERT_EQ(time.duration(), intervals.at(event["args"]["index"]).duration());
    std::vector<Interval>& lane = lanes[event["tid"]];
    const auto straddles = [](Interval a, Interval b) {
      return a.start < b.start && b.start < a.end && a.end < b.end;
    };
    for (const Interval other : lane) ASSERT_FALSE(straddles(time, other) || straddles(other, time)) << event;
    lane.push_back(time);
  }
}

TEST(ChromeJson, NoLaneHoldsAPartialOverlap) {
  std::mt19937 random;
  const std::vector<Interval> intervals = random_intervals(random, 3000);
  ChromeJsonWriter streamed(false);
  add_track_of(streamed, intervals);
  expect_each_once_without_partial_overlap(streamed.pending().append(ChromeJsonWriter::kTrailer), intervals);
  expect_each_once_without_partial_overlap(exported(store_of(intervals)), intervals);
}

TEST(ChromeJson, NestedSlicesShareALaneWhetherParentsComeFirstOrLast) {
  ChromeJsonWriter writer(false);
  add_track_of(writer,
               {{0, 100}, {10, 20}, {20, 90}, {30, 40}, {110, 120}, {130, 140}, {100, 200}, {200, 210}});
  const std::vector<json> events = slice_events(writer.pending().append(ChromeJsonWriter::kTrailer));
  ASSERT_EQ(events.size(), 8U);
  for (const json& event : events) EXPECT_EQ(event["tid"], 1) << event;
}

TEST(ChromeJson, AnyTextAndNumberGiveValidJson) {
  std::string name = "\"\\/é😀";
  for (char control = 0; control < 0x20; ++control) name += control;
  const std::string malformed = name + "\xFF";
  const Argument arguments[] = {{name, std::string_view(malformed)},
                                {"nan", NAN},
                                {"tenth", 0.1},
                                {"flag", true},
                                {"least", INT64_MIN}};
  ChromeJsonWriter writer(false);
  writer.add_warning(malformed);
  const TrackId track = writer.add_track({.process = writer.add_process(1, malformed), .name = malformed});
  writer.add_slice(track, {malformed, name}, {{-1, 1'234'566}, arguments});

  const json event = slice_events(writer.pending().append(ChromeJsonWriter::kTrailer)).at(0);
  EXPECT_EQ(event["name"], name + "�");
  EXPECT_EQ(time_of(event), (Interval{-1, 1'234'566}));
  EXPECT_EQ(
      event["args"],
      (json{{name, name + "�"}, {"nan", nullptr}, {"tenth", 0.1}, {"flag", true}, {"least", INT64_MIN}}));
}

TEST(ChromeJson, AStreamedFileAndAnExportHoldTheSameSlicesAndArrows) {
  const auto summary = [](const std::string& text) {
    std::multiset<std::string> lines;
    std::map<std::string, int64_t> submission_of_arrow;
    for (json& event : slice_events(text)) {
      if (event.contains("bind_id")) {
        const int64_t submission = event["args"]["submission"];
        EXPECT_EQ(submission_of_arrow.emplace(event["bind_id"], submission).first->second, submission);
      }
      event.erase("bind_id");
      event.erase("tid");
      lines.insert(event.dump());
    }
    EXPECT_EQ(submission_of_arrow.size(), 5U);
    return lines;
  };
  EXPECT_EQ(summary(encode_sample(*make_json_encoder(false), 10, 5)),
            summary(exported(read_bytes(sample_file(10, 5)))));
}

}  // namespace
}  // namespace sightline::test
