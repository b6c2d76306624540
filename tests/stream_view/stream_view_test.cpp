#include "trace_analyzer/stream_view/stream_view.h"

#include <QAbstractItemModelTester>
#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>

#include "stream_view/made_up_stream.h"
#include "stream_view/view_fixture.h"
#include "support/child.h"
#include "support/slices.h"
#include "support/virtual_display.h"
#include "trace_analyzer/capture_page.h"
#include "trace_analyzer/stream_view/frame_chart.h"
#include "trace_analyzer/timeline/timeline_pane.h"
#include "trace_analyzer/timeline/timeline_view.h"

namespace sightline::test {
namespace {

using analyzer::View;
using analyzer::stream::FrameSpan;
using testing::ElementsAre;
using testing::HasSubstr;

// Frames are numbered from 2, so these are frames 1002 and 2002.
constexpr size_t kSlowLighting = 1000;
constexpr size_t kWithUpload = 2000;

MadeUpRun run_with_two_hitches() {
  return {.frames = 3000, .vary = [](size_t frame, std::vector<MadeUpPass>& passes) {
            if (frame == kSlowLighting) passes[1].ms = 24;
            if (frame == kWithUpload) passes.push_back({{"Up\"load"}, 9, "Copies"});
          }};
}

class StreamWindow : public OffscreenView {
 protected:
  void open(const analyzer::DocumentPtr& document) {
    page = new analyzer::CapturePage(document, {});
    show(page);
    page->show_view(View::kStream);
    ASSERT_TRUE(
        eventually([&] { return page->findChild<QWidget*>("Frame chart") != nullptr && scene().list; }));
  }

  void open_recording(std::vector<std::string> words) {
    const VirtualDisplay display(640, 640);
    words.insert(words.begin(), {product_program("sightline"), "record", "-o", scratch.file("run.sltrace")});
    const Outcome outcome = run({words, with(environment, {{"DISPLAY", display.name()}})});
    ASSERT_EQ(outcome.status, 0) << outcome;
    open(std::make_shared<analyzer::Document>(scratch.file("run.sltrace"),
                                              open_capture(scratch.file("run.sltrace"))));
  }

  analyzer::stream::FrameChart& chart() const { return find<analyzer::stream::FrameChart>("Frame chart"); }
  const analyzer::stream::ChartScene& scene() const { return chart().scene(); }
  QPoint on_bar(size_t frame) const {
    return {qRound(scene().x_of(static_cast<double>(frame) + 0.5)), scene().plot.center().y()};
  }
  void click_bar(size_t frame, Qt::KeyboardModifiers modifiers = {}) const {
    QTest::mouseClick(chart().viewport(), Qt::LeftButton, modifiers, on_bar(frame));
  }
  void drag(QPoint from, QPoint to, Qt::KeyboardModifiers modifiers = {}) const {
    QTest::mousePress(chart().viewport(), Qt::LeftButton, modifiers, from);
    QTest::mouseMove(chart().viewport(), to);
    QTest::mouseRelease(chart().viewport(), Qt::LeftButton, modifiers, to);
  }
  // Waits for the list that the action asks for.
  void relist(const std::function<void()>& action) const {
    const analyzer::stream::FrameListPtr before = scene().list;
    action();
    ASSERT_TRUE(eventually([&] { return scene().list != before; }));
  }
  void type_filter(const QString& text) const {
    find<QLineEdit>("Frame filter").setText(text);
    QTest::keyClick(&find<QLineEdit>("Frame filter"), Qt::Key_Return);
  }
  std::vector<std::string> filtered_by(const QString& text) const {
    relist([&] { type_filter(text); });
    return cells("Frames", 0);
  }
  void save_as(const std::string& path) const {
    button("Save Range…").click();
    ASSERT_TRUE(eventually([] { return QApplication::activeModalWidget() != nullptr; }));
    auto& dialog = dynamic_cast<QFileDialog&>(*QApplication::activeModalWidget());
    dialog.setOption(QFileDialog::DontConfirmOverwrite);
    dialog.findChild<QLineEdit*>("fileNameEdit")->setText(ui::from_path(path));
    static_cast<QDialog&>(dialog).accept();
    ASSERT_TRUE(
        eventually([&] { return !banner("Stream outcome").empty() && button("Save Range…").isEnabled(); }));
  }

  analyzer::CapturePage* page = nullptr;
};

TEST_F(StreamWindow, ShowsWhichPassesDifferBetweenTwoFramesAndOpensOne) {
  open(made_up_stream(run_with_two_hitches()));
  EXPECT_FALSE(button("Open Frame").isEnabled());
  // A frame is under half a pixel wide, and the click still finds the spike.
  click_bar(kSlowLighting + 2);
  EXPECT_EQ(label("Difference heading"), "Frame 1002 against the median of all frames");
  EXPECT_THAT(label("Difference sentence"), testing::StartsWith("\"Scene / Lighting / Draws\" differs most"));

  click_bar(kWithUpload, Qt::ControlModifier);
  EXPECT_EQ(label("Difference heading"), "Frame 1002 against frame 2002");
  EXPECT_THAT(cells("Frame difference", 0),
              ElementsAre("Frame time", "CPU busy", "GPU busy", "Scene / Lighting / Draws",
                          "Up\"load / Copies", testing::_, testing::_));
  EXPECT_EQ(find<QTableView>("Frames").selectionModel()->selectedRows().size(), 2);

  QTest::mouseDClick(chart().viewport(), Qt::LeftButton, {}, on_bar(kWithUpload));
  EXPECT_EQ(page->current_view(), View::kTimeline);
  const Interval frame = scene().columns->frames()[kWithUpload].cpu;
  EXPECT_LE(page->timeline().visible_time().start, frame.start);
  EXPECT_GE(page->timeline().visible_time().end, frame.end);
  EXPECT_LT(page->timeline().visible_time().duration(), 20 * frame.duration());
}

TEST_F(StreamWindow, SortsAndFiltersByMetricsAndPasses) {
  open(made_up_stream(run_with_two_hitches()));
  relist([&] { click_heading("Frames", "Frame time"); });
  EXPECT_EQ(cells("Frames", 0).front(), "1002");
  relist([&] { click_heading("Frames", "Up\"load / Copies"); });
  EXPECT_EQ(cells("Frames", 0).front(), "2002");

  EXPECT_THAT(filtered_by("hitch"), ElementsAre("2002", "1002"));
  const QAbstractItemModelTester tester(find<QTableView>("Frames").model(),
                                        QAbstractItemModelTester::FailureReportingMode::Fatal);
  EXPECT_THAT(label("Stream status"), HasSubstr("2 of 3,000 frames"));
  click_row("Frames", 0);
  click_row("Frames", 1, Qt::ControlModifier);
  EXPECT_EQ(label("Difference heading"), "Frame 1002 against frame 2002");
  EXPECT_THAT(filtered_by("\"lighting\" > 2 * \"Shadows\" + 10"), ElementsAre("1002"));
  EXPECT_THAT(filtered_by("draws == 40 && \"Up\"\"load\" > 0"), ElementsAre("2002"));
  EXPECT_THAT(filtered_by("gpu_power_w >= 0"), testing::IsEmpty());

  for (const auto& [text, problem] :
       {std::pair("\"Scene\" > 1", "2 names hold"), std::pair("\"Fog\" > 1", "no pass"),
        std::pair("1 < \"Bloom", "At column 5: this quote is never closed")}) {
    type_filter(text);
    EXPECT_THAT(label("Filter error"), HasSubstr(problem));
  }
  EXPECT_EQ(filtered_by("").size(), 3000);
  EXPECT_EQ(label("Filter error"), "");

  auto& plotted = find<QComboBox>("Plotted");
  relist([&] { plotted.setCurrentText("Up\"load / Copies"); });
  EXPECT_EQ(scene().list->all.over(0, 3000).frame_of_most, kWithUpload);
}

TEST_F(StreamWindow, IsUsableByKeyboardAlone) {
  open(made_up_stream(run_with_two_hitches()));
  press(Qt::Key_N);
  EXPECT_EQ(scene().choice.frame, kSlowLighting);
  press(Qt::Key_Space);
  press(Qt::Key_Left);
  EXPECT_EQ(label("Difference heading"), "Frame 1002 against frame 1001");
  for (int i = 0; i < 3; ++i) press(Qt::Key_Right, Qt::ShiftModifier);
  EXPECT_EQ(scene().choice.range, (FrameSpan{kSlowLighting - 1, kSlowLighting + 2}));
  EXPECT_EQ(page->timeline().selected_range()->start, scene().columns->frames()[kSlowLighting - 1].cpu.start);

  const double whole = scene().frame_width();
  press(Qt::Key_F);
  EXPECT_GT(scene().frame_width(), 50);
  press(Qt::Key_N);
  EXPECT_TRUE(scene().plot.contains(on_bar(kWithUpload)));
  press(Qt::Key_Escape);
  EXPECT_EQ(label("Difference heading"), "");
  press(Qt::Key_F);
  EXPECT_DOUBLE_EQ(scene().frame_width(), whole);
  press(Qt::Key_Slash);
  EXPECT_TRUE(find<QLineEdit>("Frame filter").hasFocus());
  press(Qt::Key_Escape);
  press(Qt::Key_End);
  press(Qt::Key_Return);
  EXPECT_EQ(page->current_view(), View::kTimeline);
}

TEST_F(StreamWindow, ZoomsAndPansWithItsFilmstrip) {
  open(made_up_stream(run_with_two_hitches()));
  const auto shows_at_left = [&](Qt::GlobalColor color) {
    return eventually([&] {
      const QImage picture = chart().viewport()->grab().toImage();
      for (int x = scene().film.left(); x < scene().film.left() + 200; ++x) {
        const QColor seen = picture.pixelColor(x, scene().film.top() + 5);
        if (std::abs(seen.red() - QColor(color).red()) + std::abs(seen.blue() - QColor(color).blue()) < 20)
          return true;
      }
      return false;
    });
  };
  EXPECT_TRUE(shows_at_left(Qt::red));
  const QPoint anchor = on_bar(2500);
  QWheelEvent wheel(anchor, anchor, {}, {0, 5 * 120}, Qt::NoButton, {}, Qt::NoScrollPhase, false);
  QApplication::sendEvent(chart().viewport(), &wheel);
  EXPECT_NEAR(on_bar(2500).x(), anchor.x(), 4);
  EXPECT_GT(scene().frame_width(), 2);
  EXPECT_TRUE(shows_at_left(Qt::blue));

  const int before = on_bar(2500).x();
  drag(anchor, anchor - QPoint(300, 0));
  EXPECT_NEAR(on_bar(2500).x(), before - 300, 1);
  EXPECT_FALSE(scene().choice.frame);
  QTest::mouseClick(chart().viewport(), Qt::LeftButton, {}, scene().film.center());
  EXPECT_EQ(scene().choice.frame.value_or(1) % kFramesPerThumbnail, 0);
}

TEST_F(StreamWindow, NeedsSeveralFramesButNoGpuTimes) {
  EXPECT_EQ(analyzer::make_stream_view({made_up_stream({.frames = 1})}), nullptr);
  open(std::make_shared<analyzer::Document>("log.csv", made_up({.frames = 2, .has_gpu_times = false})));
  EXPECT_THAT(chart().film().why_empty(), HasSubstr("thumbnails"));
  click_bar(1);
  EXPECT_EQ(label("Difference sentence"), "No pass has a time on both sides.");
  EXPECT_EQ(cells("Frame difference", 1).back(), "n/a");
  button("Save Range…").click();
  EXPECT_THAT(banner("Stream outcome"), HasSubstr("Export"));
}

TEST_F(StreamWindow, SavesARangeOfARealStreamAndExplainsWhyItCannotBeReplayed) {
  open_recording({"--mode", "stream", "--", "vkcube", "--c", "40", "--width", "64", "--height", "64"});
  EXPECT_FALSE(chart().film().pictures().empty()) << chart().film().why_empty();
  drag(on_bar(10), on_bar(19), Qt::ShiftModifier);
  save_as(scratch.file("run.sltrace"));
  EXPECT_THAT(banner("Stream outcome"), HasSubstr("the open file itself"));
  save_as(scratch.file("part"));
  EXPECT_THAT(banner("Stream outcome"), HasSubstr("Saved 10 frames"));
  const Store part = open_capture(scratch.file("part.sltrace"));
  std::vector<uint64_t> numbers;
  for (const Frame& frame : part.main_frames()->frames) {
    if (!frame.cut) numbers.push_back(frame.number);
  }
  ASSERT_EQ(numbers.size(), 10);
  EXPECT_EQ(numbers.front(), scene().columns->frames()[10].number);

  click_bar(12);
  button("Analyze This Frame").click();
  EXPECT_THAT(banner("Stream outcome"), HasSubstr("--replayable"));
}

TEST_F(StreamWindow, OpensAFrameThatHasCommandsInTheFrameView) {
  open_recording({"--detail", "draw", "--", test_program("labelled-passes"), "10", "100"});
  click_row("Frames", 5);
  press(Qt::Key_Return);
  EXPECT_EQ(page->current_view(), View::kFrame);
  const Store& store = page->timeline().view().scene().store();
  const Interval gpu = *scene().columns->frames()[5].gpu;
  EXPECT_THAT(store.time(*page->timeline().selected_slice()).start,
              testing::AllOf(testing::Ge(gpu.start), testing::Lt(gpu.end)));
}

TEST_F(StreamWindow, AnalyzesAFrameOfAReplayableStream) {
  open_recording(
      {"--mode", "stream", "--replayable", "--", "vkcube", "--c", "10", "--width", "64", "--height", "64"});
  const VirtualDisplay display(640, 640);
  const ScopedVariables with_display({{"DISPLAY", display.name()}});
  QString opened;
  QObject::connect(page, &analyzer::CapturePage::open_requested, [&](const QString& path) { opened = path; });
  click_bar(5);
  button("Analyze This Frame").click();
  EXPECT_FALSE(button("Analyze This Frame").isEnabled());
  ASSERT_TRUE(eventually([&] { return !opened.isEmpty() || !banner("Stream outcome").empty(); }));
  ASSERT_EQ(banner("Stream outcome"), "");
  const Store replayed = open_capture(ui::to_path(opened));
  EXPECT_TRUE(replayed.fact("Replayed"));
  EXPECT_EQ(slices(replayed, category::kFrame, "Frame 6").size(), 1);
}

}  // namespace
}  // namespace sightline::test
