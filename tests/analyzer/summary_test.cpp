// The views of a capture, and the ways from a conclusion to the timeline.
#include <QTabWidget>

#include "analysis/conclusions.h"
#include "analyzer/sample_capture.h"
#include "analyzer/window_fixture.h"
#include "trace_analyzer/capture_page.h"
#include "ui/plain_text.h"

namespace sightline::test {
namespace {

using analyzer::View;

class SummaryPage : public AnalyzerWindow {
 protected:
  bool comes_to(View wanted) const {
    return eventually([&] {
      return window->current_page() != nullptr && window->current_page()->current_view() == wanted;
    });
  }
  void go_to_summary() {
    xdotool({"key", "ctrl+1"});
    ASSERT_TRUE(comes_to(View::kSummary));
    ASSERT_TRUE(eventually([&] { return shows_label("Top GPU passes"); }));
  }
};

TEST_F(SummaryPage, OpensFromTheHeadlineAndLeadsToAHitchsCause) {
  open(SampleCapture{}.bytes());
  const QWidget& headline = find<QWidget>("Headline");
  EXPECT_THAT(headline.property("text").toString().toStdString(), testing::StartsWith("1 hitch"));
  click(headline, {30, headline.height() / 2});
  ASSERT_TRUE(comes_to(View::kSummary));
  go_to_summary();
  EXPECT_TRUE(shows_label("1000 / mean ms of the slowest"));
  EXPECT_THAT(rows_of("Hitch causes"),
              testing::ElementsAre(testing::StartsWith("45|40.0 ms|16.0 ms|Waiting in vkWaitForFences")));
  click_row(find<QTableView>("Hitch causes"), 0);
  ASSERT_TRUE(comes_to(View::kTimeline));
  EXPECT_EQ(selected_name(), "vkWaitForFences");
  const Interval time = store().time(*timeline().selected_slice());
  EXPECT_GT(time.duration(), 30'000'000);
  EXPECT_TRUE(view().start <= time.start && time.end <= view().end);
}

TEST_F(SummaryPage, LeadsToAFindingTheTypicalFrameAndAHistogramsBar) {
  open(SampleCapture{}.bytes());
  go_to_summary();
  EXPECT_TRUE(shows_label("The CPU and the GPU take turns"));
  click_button(
      QString("Show in Frame %1").arg(window->current_tab()->document()->conclusions->findings->at(0).frame));
  ASSERT_TRUE(comes_to(View::kTimeline));
  EXPECT_TRUE(eventually(
      [&] { return details().contains("What bounds it") && details().startsWith("Selected range"); }));

  go_to_summary();
  click_button("Show the Typical Frame");
  ASSERT_TRUE(comes_to(View::kTimeline));
  EXPECT_EQ(store().time(timeline().selected_slice().value()).duration(), 16'000'000);

  go_to_summary();
  const QWidget& histogram = find<QWidget>("Histogram");
  click(histogram, {histogram.width() - 3, histogram.height() / 2});
  ASSERT_TRUE(comes_to(View::kTimeline));
  EXPECT_EQ(selected_name(), "Frame 45");
}

TEST_F(SummaryPage, KeepsTheTimelinesKeysFromActingUnseen) {
  open(SampleCapture{}.bytes());
  go_to_summary();
  xdotool({"key", "t", "ctrl+2"});
  ASSERT_TRUE(comes_to(View::kTimeline));
  EXPECT_EQ(selected_name(), "");
  xdotool({"key", "t"});
  EXPECT_TRUE(eventually([&] { return selected_name().starts_with("Frame"); }));
}

TEST_F(SummaryPage, ComparesWithAChosenFileInATabThatCloses) {
  const std::string base = scratch.write("base.sltrace", SampleCapture{}.bytes());
  open(SampleCapture{}.bytes(), "new.sltrace");
  answer_dialog("ctrl+d", base);
  const QTabWidget& tabs = find<QTabWidget>("Files");
  ASSERT_TRUE(eventually([&] { return tabs.tabText(tabs.currentIndex()) == "base.sltrace → new.sltrace"; }));
  EXPECT_EQ(tabs.count(), 4);
  xdotool({"key", "ctrl+w"});
  ASSERT_TRUE(eventually([&] { return tabs.count() == 3; }));

  window->compare(ui::from_path(scratch.file("absent.sltrace")), ui::from_path(base));
  EXPECT_TRUE(eventually(
      [&] { return banner("outcome").find("absent.sltrace") != std::string::npos && tabs.count() == 3; }));
}

}  // namespace
}  // namespace sightline::test
