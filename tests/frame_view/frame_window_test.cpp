// The chart, the lists, and the selection that they share with the timeline.
#include <QAbstractItemModelTester>
#include <QComboBox>
#include <QHeaderView>
#include <QTableView>
#include <QTreeView>

#include "frame_view/frame_fixture.h"
#include "support/slices.h"
#include "trace_analyzer/frame_view/chart_view.h"
#include "trace_analyzer/timeline/timeline_pane.h"
#include "ui/banner.h"
#include "ui/theme.h"

namespace sightline::test {
namespace {

using analyzer::ChartView;
using testing::HasSubstr;

QPoint middle_of_bar(const ChartView& chart, size_t bar) {
  const analyzer::ChartColumn column = chart.scene().columns().at(bar);
  return {(column.left + column.right) / 2, chart.scene().plot.center().y()};
}

// In pixels, as it is painted.
int height_of_bar(ChartView& chart, size_t bar, const QColor& color) {
  const QImage picture = chart.grab().toImage();
  int height = 0;
  for (int y = 0; y < picture.height(); ++y)
    height += picture.pixelColor(middle_of_bar(chart, bar).x(), y) == color ? 1 : 0;
  return height;
}

TEST_F(FrameWindow, ListsCommandsWithTheirFiguresAndSaysWhatWasNotMeasured) {
  open_sample();
  EXPECT_EQ(page->size(), QSize(1366, 660)) << "It must fit a small screen.";
  EXPECT_EQ(cells_of("vkCmdDrawIndexed"), "3  vkCmdDrawIndexed(36, 1)|400 µs|12|5,000|36|n/a|n/a|Water");
  EXPECT_EQ(cells_of("vkCmdDraw(3)"), "4  vkCmdDraw(3)|n/a|n/a|n/a|n/a|n/a|n/a|Water");
  EXPECT_EQ(cells_of("Water"), "<b>Water</b> & sky|500 µs|≥ 12|≥ 5,000|≥ 36|n/a|n/a|");
  EXPECT_THAT(row("Water").data(Qt::ToolTipRole).toString().toStdString(), HasSubstr("&lt;b&gt;"));
  EXPECT_FALSE(find<ui::Banner>("Frame caveats").isVisible());

  click_row("vkCmdDrawIndexed");
  for (const char* text : {"Command 3 of 6", "vertexCount 36", "viewport[0] 0, 0, 4 x 2", "Label Boats",
                           "cullMode BACK", "Driver's statistics: Fragment shader Register count 24"}) {
    EXPECT_TRUE(details_show(text));
  }
  press(Qt::Key_Down);
  for (const char* text : {"Untimed", "GPU time n/a Statistics n/a The program had a query of its own open."})
    EXPECT_TRUE(details_show(text));
  click_row("vkCmdDispatch");
  EXPECT_TRUE(details_show("does not hold this pipeline"));
}

TEST_F(FrameWindow, PaintsBarsByTheChosenMeasuresAndGroups) {
  open_sample();
  auto& chart = find<ChartView>("Bar chart");
  const QColor draw = ui::color_of(ui::Work::kRenderPass);
  EXPECT_GT(height_of_bar(chart, 0, draw), 20);
  EXPECT_NEAR(height_of_bar(chart, 2, draw), 2 * height_of_bar(chart, 0, draw), 1);
  EXPECT_EQ(height_of_bar(chart, 3, draw), 0) << "untimed";
  EXPECT_THAT(chart.tooltip_at(middle_of_bar(chart, 3)).toStdString(), HasSubstr("GPU time: n/a"));
  pick("Height", "Primitives");
  EXPECT_NEAR(height_of_bar(chart, 1, draw), 2 * height_of_bar(chart, 0, draw), 1);
  pick("Width", "GPU time");
  const std::vector<analyzer::ChartColumn> columns = chart.scene().columns();
  EXPECT_NEAR(columns[2].right - columns[2].left, 2 * (columns[0].right - columns[0].left), 2);

  pick("Bars", "Pipelines");
  QTest::mouseClick(&chart, Qt::LeftButton, {}, middle_of_bar(chart, 0));
  EXPECT_TRUE(details_show("Depth only Pipeline, in this frame Measured GPU time 300 µs"));
  pick("Bars", "Passes");
  QTest::mouseClick(&chart, Qt::LeftButton, {}, middle_of_bar(chart, 1));
  EXPECT_EQ(selected_on_timeline(), kMarkupPassName);
  press(Qt::Key_Return);
  EXPECT_EQ(find<QComboBox>("Bars").currentText(), "Commands");
  EXPECT_LT(chart.scene().span, 0.5);
  press(Qt::Key_Home);
  EXPECT_EQ(chart.scene().span, 1);
}

TEST_F(FrameWindow, SharesItsSelectionWithTheTimelineAcrossFrames) {
  open_sample();
  press(Qt::Key_T);
  EXPECT_EQ(selected_on_timeline(), "vkCmdDrawIndexed");
  EXPECT_EQ(find<QTreeView>("Command tree").currentIndex(), row("vkCmdDrawIndexed"));
  press(Qt::Key_Return, Qt::ControlModifier);
  EXPECT_EQ(page->current_view(), analyzer::View::kTimeline);

  page->timeline().select_slice(slices(document->store, category::kCommand).back().ref);
  page->show_view(analyzer::View::kFrame);
  EXPECT_TRUE(details_show("Command 1 of 1"));
  EXPECT_EQ(find<QComboBox>("Frame").currentText(), "Frame 8");
  EXPECT_EQ(find<QTreeView>("Command tree").currentIndex(), row("vkCmdDraw(6, 1)"));

  pick("Frame", "Frame 7");
  EXPECT_TRUE(details_show("Frame 7"));
  EXPECT_EQ(selected_on_timeline(), "");
}

TEST_F(FrameWindow, SearchesAndSortsWithAConsistentModel) {
  open_sample();
  auto& list = find<QTreeView>("Command tree");
  const QAbstractItemModelTester tester(list.model(), QAbstractItemModelTester::FailureReportingMode::Fatal);
  press(Qt::Key_F, Qt::ControlModifier);
  QTest::keyClicks(QApplication::focusWidget(), "depth only");
  ASSERT_TRUE(label_shows("Command count", "2 of 6"));
  EXPECT_FALSE(row("vkCmdDispatch").isValid());
  EXPECT_EQ(height_of_bar(find<ChartView>("Bar chart"), 2, ui::color_of(ui::Work::kRenderPass)), 0)
      << "faded";
  press(Qt::Key_Return);
  press(Qt::Key_F3);
  EXPECT_TRUE(details_show("Command 2 of 6"));
  press(Qt::Key_Escape);
  ASSERT_TRUE(label_shows("Command count", "6 commands"));
  EXPECT_EQ(list.currentIndex(), row("vkCmdDraw(600, 1)"));

  click_button("Flat");
  QTest::mouseClick(list.header()->viewport(), Qt::LeftButton, {},
                    {list.header()->sectionViewportPosition(1) + 20, 5});
  EXPECT_TRUE(comes_to_hold([&] { return list.model()->index(0, 0).data().toString(); }, "vkCmdDrawIndexed"));
}

TEST_F(FrameWindow, ListsTheDearestPipelineFirst) {
  open_sample();
  click_tab("Lists", "Pipelines");
  auto& table = find<QTableView>("Pipelines");
  const QModelIndex first = table.model()->index(0, 0);
  EXPECT_EQ(first.data().toString(), "Water");
  QTest::mouseClick(table.viewport(), Qt::LeftButton, {}, table.visualRect(first).center());
  EXPECT_TRUE(details_show("GPU time ≥ 400 µs Commands 2"));
}

TEST_F(FrameWindow, KeepsTheLongestOfManyCommandsVisibleAndWithinReach) {
  open(crowded_frame(2, 4000));
  auto& chart = find<ChartView>("Bar chart");
  const std::vector<analyzer::ChartColumn> columns = chart.scene().columns();
  ASSERT_LE(std::ssize(columns), chart.width());
  for (size_t i = 1; i < columns.size(); ++i) ASSERT_EQ(columns[i].first, columns[i - 1].last);
  EXPECT_EQ(columns.back().last, 8000U);

  const std::vector<Slice> draws = slices(document->store, category::kCommand);
  const auto longest = std::max_element(draws.begin(), draws.end(), [](const Slice& a, const Slice& b) {
    return a.time.duration() < b.time.duration();
  });
  const auto bar = static_cast<size_t>(longest - draws.begin());
  const auto column =
      std::find_if(columns.begin(), columns.end(), [&](const auto& found) { return found.last > bar; });
  QTest::mouseClick(&chart, Qt::LeftButton, {}, {column->left, chart.scene().plot.center().y()});
  EXPECT_EQ(page->timeline().selected_slice(), longest->ref);
  const auto& list = find<QTreeView>("Command tree");
  EXPECT_TRUE(list.viewport()->rect().intersects(list.visualRect(list.currentIndex())));
}

TEST_F(FrameWindow, SaysThatACaptureIsReducedOrReplayed) {
  FrameStoreBuilder builder;
  builder.add_fact("Capture", "frame, pass detail");
  builder.add_fact("Replayed", "game.sltrace");
  builder.store.add_warning("This is a reduced capture: it has no draws.");
  builder.add_frame(2, {0, 100}, {10, 30});
  builder.add_batch({10, 30}, 5);
  builder.add_pass("Only pass", {10, 30}, 9);
  open(builder.finish());
  const auto& banner = find<ui::Banner>("Frame caveats");
  EXPECT_TRUE(banner.isVisible());
  EXPECT_THAT(banner.text().toStdString(),
              testing::AllOf(HasSubstr("replayed"), HasSubstr("it has no draws")));
  EXPECT_FALSE(find<QComboBox>("Frame").isVisible());
  press(Qt::Key_Right);
  EXPECT_EQ(selected_on_timeline(), "Only pass");
}

TEST_F(FrameWindow, IsAbsentFromATraceWithoutCommands) {
  FrameStoreBuilder builder;
  builder.add_frame(2, {0, 100}, {10, 30});
  builder.add_pass("Only pass", {10, 30});
  const analyzer::CapturePage plain(std::make_shared<analyzer::Document>("trace.sltrace", builder.finish()),
                                    {});
  EXPECT_FALSE(plain.has_view(analyzer::View::kFrame));
}

}  // namespace
}  // namespace sightline::test
