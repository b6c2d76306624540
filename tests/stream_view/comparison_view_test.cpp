#include "trace_analyzer/comparison/comparison_view.h"

#include <QAbstractItemModelTester>
#include <QDoubleSpinBox>
#include <QLineEdit>

#include "stream_view/made_up_stream.h"
#include "stream_view/view_fixture.h"
#include "trace_analyzer/comparison/change_model.h"
#include "ui/theme.h"

namespace sightline::test {
namespace {

class ComparisonWindow : public OffscreenView {
 protected:
  void compare(const MadeUpRun& before, const MadeUpRun& after) {
    base = made_up_stream(before);
    changed = made_up_stream(after);
    show(analyzer::make_comparison_view({base, changed,
                                         [this](const analyzer::DocumentPtr& document, SliceRef slice) {
                                           revealed = {document, slice};
                                         },
                                         [this] { ++swaps; }}));
    ASSERT_TRUE(eventually([&] { return !label("Headline").empty(); }));
  }

  std::vector<std::string> pass_names() const {
    const std::vector<std::string> names = cells("Changes", analyzer::ChangeModel::kName);
    return {names.begin() + 3, names.end()};
  }

  analyzer::DocumentPtr base;
  analyzer::DocumentPtr changed;
  std::pair<analyzer::DocumentPtr, SliceRef> revealed;
  int swaps = 0;
};

TEST_F(ComparisonWindow, SortsFiltersJudgesAndLeadsToThePass) {
  compare({.passes = {{{"A"}, 2}, {{"<b>B</b>"}, 4}, {{"C"}, 1, "Copies"}}},
          {.passes = {{{"A"}, 2}, {{"<b>B</b>"}, 5}}, .seed = 2});
  auto& table = find<QTableView>("Changes");
  const QAbstractItemModelTester tester(table.model(), QAbstractItemModelTester::FailureReportingMode::Fatal);
  EXPECT_THAT(label("Headline"), testing::StartsWith("\"<b>B</b> / Draws\" is slower"));
  EXPECT_EQ(find<QLabel>("Headline").textFormat(), Qt::PlainText);
  EXPECT_THAT(label("Gate"), testing::StartsWith("Failed"));
  find<QDoubleSpinBox>("Limit").setValue(40);
  EXPECT_THAT(label("Gate"), testing::StartsWith("Passed"));

  click_heading("Changes", "Change");
  EXPECT_THAT(pass_names(), testing::ElementsAre("<b>B</b> / Draws", "A / Draws", "C / Copies"));
  // The slowed pass's dot is right of the line of no change.
  const QImage bar = table.viewport()
                         ->grab(table.visualRect(table.model()->index(3, analyzer::ChangeModel::kBar)))
                         .toImage();
  int dot = 0;
  while (dot < bar.width() && bar.pixelColor(dot, bar.height() / 2) != ui::color_of(ui::Work::kProblem))
    ++dot;
  EXPECT_THAT(dot, testing::AllOf(testing::Gt(bar.width() / 2), testing::Lt(bar.width())));

  button("Only passes that changed").click();
  EXPECT_THAT(pass_names(), testing::ElementsAre("<b>B</b> / Draws", "C / Copies"));
  click_row("Changes", 3);
  press(Qt::Key_Return);
  ASSERT_EQ(revealed.first, changed);
  EXPECT_GT(changed->store.time(revealed.second).duration(), 5'000'000);

  QTest::keyClicks(&find<QLineEdit>("Pass filter"), "copies");
  click_row("Changes", 3);
  EXPECT_FALSE(button("Show in New").isEnabled());
  button("Show in Base").click();
  ASSERT_EQ(revealed.first, base);
  EXPECT_EQ(base->store.name(revealed.second).text, "Copies");
  button("Swap").click();
  EXPECT_TRUE(eventually([&] { return swaps == 1; }));
}

TEST_F(ComparisonWindow, SaysWhatIsMissing) {
  compare({}, {.frames = 5, .facts = {{"GPU", "Other"}}});
  EXPECT_EQ(label("Headline"), "There are too few frames to compare.");
  EXPECT_THAT(banner("Caveats"),
              testing::AllOf(testing::HasSubstr("record at least 20"), testing::HasSubstr("Other")));
  EXPECT_THAT(cells("Changes", analyzer::ChangeModel::kChange), testing::Each("n/a"));
}

}  // namespace
}  // namespace sightline::test
