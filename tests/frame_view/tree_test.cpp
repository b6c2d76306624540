#include <gmock/gmock.h>

#include "base/text.h"
#include "frame_view/sample_frame.h"
#include "inspect/commands/bars.h"
#include "inspect/commands/outline.h"
#include "inspect/commands/syntax.h"

namespace sightline::test {
namespace {

using inspect::Grouping;
using inspect::NodeIndex;
using testing::ElementsAre;

class CommandTreeOfAFrame : public testing::Test {
 protected:
  void build(size_t frame = 0) {
    if (!store) store = builder.finish();
    frames = inspect::captured_frames(*store, list_images(*store));
    tree = inspect::CommandTree::build(*store, frames.at(frame), progress);
  }
  void build_sample() {
    add_sample_frames(builder);
    build();
  }
  // Each group is followed by its children, in brackets.
  std::string shape(const inspect::OutlineRequest& request = {}) const {
    return shape_below(*inspect::make_outline(*tree, request, progress), 0);
  }
  std::string shape_below(const inspect::Outline& outline, NodeIndex node) const {
    std::string text;
    for (uint32_t row = 0; row < outline.entries[node].child_count; ++row) {
      const NodeIndex child = outline.children[outline.entries[node].first_child + row];
      const bool is_command = tree->nodes()[child].kind == inspect::NodeKind::kCommand;
      text +=
          concat(row == 0 ? "" : " ", is_command ? concat(tree->number_of(child)) : tree->title_of(child));
      if (outline.entries[child].child_count != 0) text += concat("[", shape_below(outline, child), "]");
    }
    return text;
  }
  NodeIndex node(std::string_view title) const {
    for (NodeIndex i = 0; i < tree->nodes().size(); ++i) {
      if (tree->title_of(i) == title) return i;
    }
    throw std::runtime_error(concat("No node is called ", title));
  }
  // With their times in microseconds.
  std::vector<std::string> bars(Grouping grouping) const {
    const inspect::BarChart chart(*tree, grouping, inspect::kGpuTime, inspect::kCommandCount);
    std::vector<std::string> listed;
    for (size_t bar = 0; bar < chart.bars().size(); ++bar) {
      const std::optional<int64_t> time = chart.figure(bar, inspect::kGpuTime);
      listed.push_back(concat(chart.title_of(bar), " ", time ? concat(*time / 1000) : "n/a",
                              chart.is_partial(bar, inspect::kGpuTime) ? "+" : ""));
    }
    return listed;
  }

  FrameStoreBuilder builder;
  std::optional<Store> store;
  Progress progress;
  std::vector<inspect::CapturedFrame> frames;
  inspect::CommandTreePtr tree;
};

TEST_F(CommandTreeOfAFrame, PutsCommandsUnderTheirPassesAndLabels) {
  build_sample();
  EXPECT_EQ(
      shape(),
      "Queue[Batch[Geometry[Shadows[1 2] <b>Water</b> & sky[Boats[3] 4] Image copies] 5 Dispatches[6]]]");
  build(1);
  EXPECT_EQ(shape(), "Queue[Batch[Menu[1]]]");
}

TEST_F(CommandTreeOfAFrame, GivesAGroupItsOwnTimeAndTheSumOfItsStatistics) {
  build_sample();
  EXPECT_EQ(tree->figure(node("Shadows"), inspect::kGpuTime), 300'000);
  EXPECT_EQ(tree->figure(node("Geometry"), inspect::kGpuTime), 800'000) << "without Sightline's copies";
  EXPECT_EQ(tree->figure(node("Shadows"), inspect::kPrimitives), 300);
  EXPECT_EQ(tree->figure(node("Shadows"), inspect::kFragmentInvocations), 0);
  EXPECT_FALSE(tree->is_partial(node("Shadows"), inspect::kPrimitives));
  EXPECT_TRUE(tree->is_partial(node(kMarkupPassName), inspect::kPrimitives));
  EXPECT_EQ(tree->figure(node("vkCmdDraw(3)"), inspect::kGpuTime), std::nullopt);
  EXPECT_EQ(tree->figure(node("Dispatches"), inspect::kPrimitives), std::nullopt);
  EXPECT_EQ(tree->figure(0, inspect::kCommandCount), 6);
  EXPECT_EQ(tree->measures().back().title, "Mesh invocations");
  EXPECT_EQ(tree->figure(0, tree->measures().size() - 1), 7);
}

TEST_F(CommandTreeOfAFrame, NeverAddsUpOverlappingDraws) {
  build_sample();
  EXPECT_THAT(bars(Grouping::kPass),
              ElementsAre("Shadows 300", "<b>Water</b> & sky 500", "Dispatches 300", "Outside passes 10"));
  EXPECT_THAT(bars(Grouping::kPipeline),
              ElementsAre("Depth only 300", "Water 400+", "Pipeline 9 300", "Without a pipeline 10"));
  EXPECT_THAT(bars(Grouping::kLabel),
              ElementsAre("Geometry (its own commands) 300+", "Boats 400", "Without a label 310"));
}

TEST_F(CommandTreeOfAFrame, GivesBarsWidthsByAMeasureAndLeavesNoneOut) {
  build_sample();
  const inspect::BarChart chart(*tree, Grouping::kCommand, inspect::kPrimitives, inspect::kGpuTime);
  const auto width = [&](size_t bar) { return chart.left_edge(bar + 1) - chart.left_edge(bar); };
  ASSERT_EQ(chart.bars().size(), 6U);
  EXPECT_NEAR(width(2), 2 * width(0), 1e-9);
  EXPECT_GT(width(3), 0) << "untimed";
  for (size_t bar = 0; bar < 6; ++bar) EXPECT_EQ(chart.bar_at(chart.left_edge(bar) + width(bar) / 2), bar);
  EXPECT_EQ(chart.peaks().over(0, 6).bar, 1U);
  EXPECT_EQ(chart.peaks().over(3, 6).height, inspect::BarPeaks::kNotMeasured);
}

TEST_F(CommandTreeOfAFrame, SplitsALabelThatCrossesPassesAndBatchesButNeverAPass) {
  builder.add_frame(2, {0, 100}, {10, 60});
  builder.add_batch({10, 40}, 5);
  builder.add_batch({50, 60}, 6);
  builder.add_pass("A", {10, 30});
  builder.add_pass("B", {50, 60});
  builder.add_label("L", {20, 55});
  for (const Interval time : {Interval{10, 20}, {20, 30}, {30, 40}, {50, 55}, {55, 60}})
    builder.add_command("vkCmdClearAttachments", time);
  build();
  EXPECT_EQ(shape(), "Queue[Batch[A[1 L[2]] L (continued)[3]] Batch[B[L (continued)[4] 5]]]");
  EXPECT_THAT(bars(Grouping::kLabel), ElementsAre("L (its own commands) 25", "Without a label 15"));
}

TEST_F(CommandTreeOfAFrame, KeepsAnUntimedDrawOnTheEdgeInItsOwnPass) {
  builder.add_frame(2, {0, 100}, {10, 30});
  builder.add_batch({10, 30}, 5);
  builder.add_pass("A", {10, 20}, 1);
  builder.add_pass("B", {20, 30}, 2);
  builder.add_command("vkCmdDraw", {20, 20}, {{"untimed", true}});
  builder.add_command("vkCmdDraw", {20, 20}, {{"untimed", true}});
  builder.add_command("vkCmdDraw", {20, 30});
  build();
  EXPECT_EQ(shape(), "Queue[Batch[A[1] B[2 3]]]");
}

TEST_F(CommandTreeOfAFrame, LetsTheSubmitDecideBetweenFramesThatOverlapOnTheGpu) {
  builder.add_frame(2, {0, 10}, {20, 50});
  builder.add_frame(3, {10, 20}, {30, 60});
  for (const auto& [start, submitted] : {std::pair(20, 5), {30, 15}, {40, 8}, {50, 18}}) {
    builder.add_batch({start, start + 10}, submitted);
    builder.add_pass(concat("P", start), {start, start + 10});
    builder.add_command("vkCmdDispatch", {start, start + 10});
  }
  build(1);
  EXPECT_EQ(shape(), "Queue[Batch[P30[1]] Batch[P50[2]]]");
  EXPECT_EQ(inspect::frame_holding(*store, frames, tree->nodes()[node("P30")].slice), 1U);
  build(0);
  EXPECT_EQ(shape(), "Queue[Batch[P20[1]] Batch[P40[2]]]");
  EXPECT_EQ(tree->figure(0, inspect::kGpuTime), 20'000);
}

TEST_F(CommandTreeOfAFrame, SearchesSortsAndFlattens) {
  build_sample();
  EXPECT_EQ(shape({.search = "DEPTH only"}), "Queue[Batch[Geometry[Shadows[1 2]]]]");
  EXPECT_EQ(shape({.search = "geometry indexed", .flat = true}), "3");
  EXPECT_EQ(shape({.search = "nothing"}), "");
  EXPECT_EQ(shape({.sort_by = inspect::kGpuTime, .flat = true}), "3 6 1 2 5 4");
  EXPECT_EQ(shape({.sort_by = inspect::kGpuTime, .descending = false, .flat = true}), "5 1 2 6 3 4");
}

TEST_F(CommandTreeOfAFrame, SurvivesADamagedCapture) {
  builder.add_frame(2, {0, 100'000}, {0, 100'000});
  for (int64_t depth = 0; depth < 300; ++depth)
    builder.add_label("Deep", {depth, 100'000 - depth}, {{"sightline_copies_ms", 1e300}});
  for (int64_t i = 0; i < 100; ++i) {
    builder.add_command("vkCmdDraw", {5000 + i, 5001 + i},
                        {{"primitives", INT64_MAX},
                         {"vertices", int64_t{-5}},
                         {"pipeline", 1.5},
                         {concat(i, "_invocations"), i}});
  }
  builder.add_blob(BlobKind::kPipeline, 0, "\xff\xff\xff", {});
  build();
  EXPECT_EQ(tree->figure(0, inspect::kCommandCount), 100);
  EXPECT_EQ(tree->figure(0, inspect::kPrimitives), INT64_MAX);
  EXPECT_EQ(tree->figure(node("Deep"), inspect::kGpuTime), 0);
  EXPECT_LT(tree->measures().size(), 30U);
  EXPECT_THAT(tree->pipelines(), testing::IsEmpty());
}

TEST(ShaderSyntax, TellsTheKindsOfWordsApart) {
  const auto kinds = [](std::string_view line, inspect::ShaderLanguage language) {
    std::string text;
    for (const inspect::Token& token : inspect::tokens_of(line, language))
      text +=
          concat("KTNDSC"[static_cast<size_t>(token.kind)], ":", line.substr(token.start, token.length), " ");
    return text;
  };
  EXPECT_EQ(kinds("out uvec4 vector2 = gl_FragCoord * 1.5e-3; // in", inspect::ShaderLanguage::kGlsl),
            "K:out T:uvec4 N:gl_FragCoord D:1.5e-3 C:// in ");
  EXPECT_EQ(kinds(R"(OpName %4 "a;\"b" ; id)", inspect::ShaderLanguage::kSpirv),
            R"(K:OpName N:%4 S:"a;\"b" C:; id )");
  EXPECT_EQ(kinds("/*", inspect::ShaderLanguage::kGlsl), "C:/* ");
  EXPECT_EQ(kinds("\"\\", inspect::ShaderLanguage::kSpirv), "S:\"\\ ");
}

}  // namespace
}  // namespace sightline::test
