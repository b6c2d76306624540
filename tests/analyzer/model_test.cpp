#include <gmock/gmock.h>

#include <random>

#include "analyzer/sample_capture.h"
#include "support/scratch.h"
#include "support/slices.h"
#include "trace_analyzer/model/description.h"
#include "trace_analyzer/model/navigation.h"
#include "trace_analyzer/model/slice_layout.h"
#include "trace_analyzer/model/track_layout.h"

namespace sightline::analyzer {
namespace {

using test::SampleCapture;
using testing::ElementsAre;
using testing::HasSubstr;

Row row_of(const std::vector<Interval>& times) {
  Row::Columns columns;
  for (const Interval time : times) {
    columns.starts.push_back(time.start);
    columns.durations.push_back(time.duration());
    columns.names.push_back(0);
  }
  return {0, 0, columns};
}

Document document_of(const std::string& bytes) {
  const test::ScratchDirectory scratch;
  return {"sample", test::open_capture(scratch.write("sample.sltrace", bytes))};
}

std::string value_of(const Description& description, std::string_view name) {
  for (const Section& section : description.sections) {
    for (const Property& property : section.properties) {
      if (property.name == name) return property.value;
    }
  }
  return "(absent)";
}

TEST(TimeWindow, ZoomKeepsTheAnchorAndTellsNanosecondsApartOnALateClock) {
  constexpr int64_t kStart = 1'712'195'495'505'583'001;
  TimeWindow window({kStart, kStart + 600'000'000'000}, 1000);
  const int64_t anchor = window.time_at(700);
  for (int i = 0; i < 200; ++i) window.zoom(1.3, 700);
  EXPECT_NEAR(window.x_of(anchor), 700, 11);
  EXPECT_NEAR(window.x_of(anchor + 1) - window.x_of(anchor), 10, 0.01);
}

TEST(TimeWindow, StaysOnTheCapture) {
  TimeWindow window({1000, 101'000}, 100);
  window.zoom(1e-9, 0);
  EXPECT_LT(window.visible().duration(), 110'000);
  window.zoom(10, 50);
  window.pan(1e12);
  EXPECT_NEAR(window.x_of(101'000), 98, 1);
  window.pan(-1e12);
  EXPECT_NEAR(window.x_of(1000), 2, 1);
}

TEST(TimeWindow, RulerLabelsAreRoundAndCountFromTheCapturesStart) {
  TimeWindow window({777, 5'000'000'777}, 400);
  const auto labels = [&] {
    std::vector<std::string> found;
    for (const RulerTick& tick : ruler_ticks(window, 100)) {
      if (!tick.label.empty() && tick.x >= 0) found.push_back(tick.label);
    }
    return found;
  };
  EXPECT_THAT(labels(), ElementsAre("0 s", "2 s", "4 s"));
  window.show({2'500'000'777, 2'500'005'777});
  EXPECT_THAT(labels(), ElementsAre("2500.000 ms", "2500.002 ms", "2500.004 ms"));
}

TEST(SliceLayout, BoxesNeverShareAPixelAndStandForEverySliceInView) {
  std::mt19937_64 random(1);
  std::vector<Interval> times;
  for (int64_t time = 0; times.size() < 50'000;
       time = times.back().end + static_cast<int64_t>(random() % 30)) {
    times.push_back({time, time + static_cast<int64_t>(random() % (random() % 500 == 0 ? 100'000 : 40))});
  }
  const Row row = row_of(times);
  for (int round = 0; round < 100; ++round) {
    TimeWindow window({0, times.back().end}, 300);
    window.zoom(std::pow(1.12, round), static_cast<double>(random() % 300));
    int covered = 0;
    size_t count = 0;
    for (const SliceBox& box : lay_out_row(row, window)) {
      ASSERT_GE(box.left, covered);
      ASSERT_GT(box.right, box.left);
      ASSERT_NEAR(box.left, std::max(0.0, window.x_of(times[box.index].start)), 1.01);
      ASSERT_NEAR(box.right, std::min(300.0, window.x_of(times[box.index].end)), 1.01);
      covered = box.right;
      count += box.count;
    }
    const Interval view = window.visible();
    EXPECT_LE(covered, 300);
    EXPECT_EQ(count, std::count_if(times.begin(), times.end(), [&](Interval time) {
                return time.end >= view.start && time.start < view.end;
              }));
  }
}

TEST(SliceLayout, ASpikeSurvivesAmongThousandsInItsPixel) {
  std::vector<Interval> times;
  for (int64_t i = 0; i < 100'000; ++i) times.push_back({i * 100, i * 100 + (i == 54'321 ? 90 : 10)});
  const auto boxes = lay_out_row(row_of(times), TimeWindow({0, times.back().end}, 50));
  EXPECT_THAT(boxes, testing::Contains(testing::Field(&SliceBox::index, 54'321)));
}

TEST(SliceLayout, ALongSliceEndingInTheFirstPixelDoesNotHideTheNext) {
  TimeWindow window({0, 2'000'000}, 100);
  window.show({1'000'000, 1'010'000});
  const int64_t edge = window.time_at(0.5);
  const auto boxes = lay_out_row(row_of({{0, edge}, {edge, window.time_at(60)}}), window);
  ASSERT_EQ(boxes.size(), 1);
  EXPECT_EQ(boxes[0].index, 1);
}

TEST(SliceLayout, ThePointerPicksTheNearestBoxWithinReach) {
  const SliceBox boxes[] = {{10, 11, 0}, {14, 30, 1}};
  EXPECT_EQ(box_near(boxes, 11, 3).value().index, 0);
  EXPECT_EQ(box_near(boxes, 13, 3).value().index, 1);
  EXPECT_FALSE(box_near(boxes, 33, 3));
}

TEST(TrackLayout, ProcessesAndGroupsFoldAndUnfoldForASlice) {
  const Document two = document_of(SampleCapture{}.bytes() + SampleCapture{.pid = 200}.bytes());
  TrackLayout layout(two.store, 10);
  const int full_height = layout.height();
  const SliceRef frame{0, 0, 3};
  EXPECT_EQ(layout.line_of(frame).top, 20);
  layout.toggle(*layout.line_at(15));
  EXPECT_EQ(layout.line_of(frame).kind, Line::Kind::kGroup);
  EXPECT_EQ(layout.height(), full_height - 20);
  layout.toggle(*layout.line_at(5));
  EXPECT_EQ(layout.line_of(frame).kind, Line::Kind::kProcess);
  EXPECT_EQ(layout.height(), full_height / 2 + 10);
  layout.unfold(frame.track);
  EXPECT_EQ(layout.height(), full_height);
  EXPECT_EQ(layout.lines_between(15, 31).size(), 3);
}

TEST(Navigation, OpensOnAFewFramesAndNeverOnStartUp) {
  EXPECT_EQ(opening_view(document_of(SampleCapture{}.bytes()).store).duration(), 3 * 16'000'000);
  EXPECT_EQ(opening_view(document_of(SampleCapture{.frames = 3}.bytes()).store).duration(), 2 * 16'000'000);
}

TEST(Navigation, LinksASubmitToItsBatchAndAnyGpuWorkToItsSubmit) {
  const Document document = document_of(SampleCapture{}.bytes());
  const Store& store = document.store;
  const SliceRef submit = test::slices(store, category::kApi, "vkQueueSubmit")[7].ref;
  EXPECT_THAT(submit_links(store, submit),
              ElementsAre(testing::FieldsAre(submit, test::slices(store, category::kBatch)[7].ref)));
  for (const char* name : {"Scene", "Geometry", "Shadows", "vkCmdDispatch"}) {
    const SliceRef work = test::slices(store, {}, name)[7].ref;
    EXPECT_THAT(submit_links(store, work), ElementsAre(testing::FieldsAre(submit, work))) << name;
  }
  EXPECT_THAT(submit_links(store, test::slices(store, category::kFrame)[7].ref), testing::IsEmpty());
}

TEST(Description, MarksUntimedCoarseAndEstimatedTimes) {
  const Document document = document_of(SampleCapture{}.bytes());
  const auto commands = test::slices(document.store, category::kCommand);
  const Description timed = describe_slice(document, commands[0].ref);
  EXPECT_THAT(timed.cautions, testing::IsEmpty());
  EXPECT_EQ(value_of(timed, "Duration"), "300 µs");
  EXPECT_EQ(value_of(timed, "vertexCount"), "36");
  EXPECT_EQ(value_of(timed, "Submit to start"), "1.60 ms");
  const Description untimed = describe_slice(document, commands[7].ref);
  EXPECT_THAT(untimed.cautions, ElementsAre(HasSubstr("Untimed")));
  EXPECT_EQ(value_of(untimed, "Duration"), "n/a");
  EXPECT_THAT(describe_slice(document, commands[8].ref).cautions, ElementsAre(HasSubstr("Coarse")));

  const Document estimated = document_of(SampleCapture{.calibrated = false}.bytes());
  const Description pass = describe_slice(estimated, test::slices(estimated.store, category::kPass)[0].ref);
  EXPECT_THAT(pass.cautions, ElementsAre(HasSubstr("Estimated")));
  EXPECT_THAT(value_of(pass, "Submit to start"), HasSubstr("estimated"));
}

TEST(Description, SummarisesFramesOrSaysWhyItCannot) {
  const Description summary = describe_capture(document_of(SampleCapture{}.bytes()));
  EXPECT_EQ(value_of(summary, "Count"), "60 (59 in statistics)");
  EXPECT_EQ(value_of(summary, "1% low"), "25.0 fps");
  EXPECT_EQ(value_of(summary, "Mean GPU busy"), "9.50 ms");
  EXPECT_EQ(value_of(summary, "Command"), "./game --level harbour");
  EXPECT_THAT(value_of(describe_capture(document_of(SampleCapture{.frames = 1}.bytes())), "Statistics"),
              HasSubstr("n/a"));
}

}  // namespace
}  // namespace sightline::analyzer
