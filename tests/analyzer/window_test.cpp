#include <QDropEvent>
#include <QMimeData>
#include <QPushButton>
#include <QTextDocumentFragment>
#include <QToolTip>
#include <QTreeWidget>

#include "analyzer/sample_capture.h"
#include "analyzer/window_fixture.h"
#include "base/text.h"
#include "support/slices.h"
#include "trace_analyzer/panels/details_panel.h"
#include "trace_analyzer/timeline/frame_strip.h"
#include "ui/plain_text.h"
#include "ui/theme.h"

namespace sightline::test {
namespace {

using testing::HasSubstr;

constexpr QPoint kInPlot(600, 120);

TEST_F(AnalyzerWindow, PaintsWorkInItsColourInBothThemes) {
  open(SampleCapture{}.bytes());
  EXPECT_TRUE(details().contains("Sample GPU"));
  for (const auto choice : {ui::ThemeChoice::kDark, ui::ThemeChoice::kLight}) {
    ui::choose_theme(choice);
    EXPECT_EQ(ui::theme_choice(), choice);
    ASSERT_TRUE(eventually([&] { return timeline().palette().base() == QApplication::palette().base(); }));
    const QImage image = timeline().grab().toImage();
    const auto color_at = [&](std::string_view name) {
      return image.pixelColor(scene().rect_of(in_view(name)).topLeft().toPoint() + QPoint(2, 1));
    };
    EXPECT_EQ(color_at("Shadows"), ui::color_of(ui::Work::kRenderPass));
    EXPECT_EQ(color_at("Dispatches"), ui::color_of(ui::Work::kCompute));
    EXPECT_EQ(color_at("vkWaitForFences"), ui::color_of(ui::Work::kWait));
    EXPECT_EQ(image.pixelColor(image.rect().bottomLeft()).lightness() < 128,
              choice == ui::ThemeChoice::kDark);
  }
}

TEST_F(AnalyzerWindow, HeldKeysMoveTheViewUntilReleased) {
  open(SampleCapture{}.bytes());
  const auto hold = [&](const std::string& key, const std::function<bool(Interval before)>& done) {
    const Interval before = view();
    xdotool({"keydown", key});
    EXPECT_TRUE(eventually([&] { return done(before); })) << key;
    xdotool({"keyup", key});
  };
  hold("w", [&](Interval before) { return view().duration() < before.duration() / 4; });
  hold("d", [&](Interval before) { return view().start > before.end; });
  hold("a", [&](Interval before) { return view().end < before.start; });
  hold("s", [&](Interval before) { return view().duration() > before.duration() * 4; });
  hold("w", [&](Interval before) { return view().duration() < before.duration() / 2; });

  // With W still acting, the view would never rest on the whole capture.
  xdotool({"key", "Home"});
  ASSERT_TRUE(eventually([&] { return view().duration() > store().bounds().duration(); }));
  const int64_t until = os::monotonic_ns() + 200 * os::kMillisecond;
  ASSERT_TRUE(eventually([&] { return os::monotonic_ns() > until; }));
  EXPECT_GT(view().duration(), store().bounds().duration());
}

TEST_F(AnalyzerWindow, WheelZoomsAtThePointerAndDragPansOrMeasures) {
  open(SampleCapture{}.bytes());
  const Interval before = view();
  const int64_t anchor = scene().window.time_at(kInPlot.x() - analyzer::kNameColumnWidth);
  move_to(timeline(), kInPlot);
  xdotool({"click", "--repeat", "3", "4"});
  ASSERT_TRUE(eventually([&] { return view().duration() < before.duration() / 2; }));
  EXPECT_NEAR(scene().x_of(anchor), kInPlot.x(), 1);

  xdotool({"mousedown", "1", "mousemove_relative", "150", "0", "mouseup", "1"});
  ASSERT_TRUE(eventually([&] { return std::abs(scene().x_of(anchor) - kInPlot.x() - 150) <= 1; }));

  xdotool({"keydown", "shift", "mousedown", "1", "mousemove_relative", "100", "0", "mouseup", "1", "keyup",
           "shift"});
  ASSERT_TRUE(eventually([&] { return scene().measured.has_value(); }));
  EXPECT_NEAR(scene().measured->duration(), 100 * scene().window.ns_per_pixel(), 2);
  EXPECT_FALSE(scene().selected);
}

TEST_F(AnalyzerWindow, ClickingAPassShowsItsDetailsAndAnArrowFromItsSubmit) {
  open(SampleCapture{}.bytes());
  const SliceRef pass = in_view(SampleCapture::kPassNamedInMarkup);
  const SliceRef submit = store().flows_to(store().batch_of(pass).value()).front().from;
  // The arrow is symmetrical, so it passes half-way between its ends. Nothing else is painted there.
  const QPoint middle =
      ((scene().rect_of(submit).topLeft() + scene().rect_of(pass).bottomLeft()) / 2).toPoint();
  const QRect between(middle - QPoint(3, 3), QSize(7, 9));
  const QImage without_arrow = timeline().grab(between).toImage();
  click(pass);
  EXPECT_NE(timeline().grab(between).toImage(), without_arrow);
  EXPECT_THAT(details().toStdString(), testing::AllOf(HasSubstr(SampleCapture::kPassNamedInMarkup),
                                                      HasSubstr("4.00 ms"), HasSubstr("1920")));

  const auto& panel = find<analyzer::DetailsPanel>();
  QTextCursor link = panel.document()->find("vkQueueSubmit");
  link.setPosition(link.position() - 3);
  click(*panel.viewport(), panel.cursorRect(link).center());
  ASSERT_TRUE(eventually([&] { return scene().selected == submit; }));

  xdotool({"key", "Escape"});
  EXPECT_TRUE(eventually([&] { return details().startsWith("Summary"); }));
}

TEST_F(AnalyzerWindow, FitsTheSelectionAndStepsToItsNeighbour) {
  open(SampleCapture{}.bytes());
  const SliceRef pass = in_view("Shadows");
  click(pass);
  xdotool({"key", "f"});
  ASSERT_TRUE(eventually([&] { return scene().rect_of(pass).width() > 0.9 * scene().window.width(); }));
  xdotool({"key", "Right"});
  ASSERT_TRUE(eventually([&] { return details().startsWith(SampleCapture::kPassNamedInMarkup); }));
  EXPECT_GE(view().end, store().time(scene().selected.value()).end);
}

TEST_F(AnalyzerWindow, TooltipsKeepMarkupAsText) {
  open(SampleCapture{}.bytes());
  move_to(timeline(), centre_of(in_view(SampleCapture::kPassNamedInMarkup)));
  ASSERT_TRUE(eventually([] { return QToolTip::isVisible(); }));
  EXPECT_EQ(QTextDocumentFragment::fromHtml(QToolTip::text()).toPlainText().toStdString(),
            concat(SampleCapture::kPassNamedInMarkup, "\n4.00 ms"));
}

TEST_F(AnalyzerWindow, TheStripLeadsToAHitchAndTheTotalsToAFoldedSlice) {
  open(SampleCapture{}.bytes());
  const auto& strip = find<analyzer::FrameStrip>();
  click(strip, {strip.x_of(SampleCapture::kHitchFrame - 1) + 2, strip.height() / 2});
  ASSERT_TRUE(eventually([&] { return details().startsWith("Frame 45"); }));
  EXPECT_TRUE(details().contains("Hitch"));
  EXPECT_NEAR(centre_of(scene().selected.value()).x(),
              analyzer::kNameColumnWidth + scene().window.width() / 2.0, 2);

  const SliceRef batch = in_view("Scene");
  click(timeline(), {60, centre_of(batch).y() - scene().layout.line_height()});
  ASSERT_TRUE(eventually([&] { return scene().layout.line_of(batch).collapsed; }));
  const auto& passes = dynamic_cast<QTreeWidget&>(*find<QTabWidget>().currentWidget());
  click(*passes.viewport(), passes.visualItemRect(passes.topLevelItem(1)).center());
  ASSERT_TRUE(eventually([&] { return details().startsWith("Shadows"); }));
  EXPECT_FALSE(scene().layout.line_of(batch).collapsed);
}

TEST_F(AnalyzerWindow, ManyThreadsScrollAndStayClickable) {
  open(SampleCapture{.worker_threads = 60}.bytes());
  move_to(timeline(), {60, kInPlot.y()});
  xdotool({"click", "--repeat", "40", "--delay", "1", "5"});
  const SliceRef last_thread{static_cast<TrackId>(store().tracks().size() - 1)};
  const int bottom = timeline().height() - 1;
  ASSERT_TRUE(eventually([&] { return scene().rect_of(last_thread).bottom() <= bottom; }));
  const SliceRef draw{last_thread.track, 0, store().row(last_thread).first_starting_at(view().start)};
  click(timeline(), centre_of(draw));
  EXPECT_TRUE(eventually([&] { return details().contains("worker 160"); }));
}

TEST_F(AnalyzerWindow, LostEventsAndWarningsAreInABanner) {
  open(SampleCapture{.calibrated = false, .lost_events = 1234}.bytes());
  EXPECT_THAT(banner("warnings"), testing::AllOf(HasSubstr("1234 events"), HasSubstr("estimated")));
  open(SampleCapture{}.bytes());
  EXPECT_EQ(banner("warnings"), "");
}

TEST_F(AnalyzerWindow, EmptyViewsSayWhatToDo) {
  EXPECT_TRUE(shows_label("sightline record"));
  open(SampleCapture{.frames = 0}.bytes());
  EXPECT_TRUE(shows_label("holds no events"));
}

TEST_F(AnalyzerWindow, ANonCaptureGetsASentenceAndTheOpenCaptureStays) {
  open(SampleCapture{}.bytes());
  window->open(ui::from_path(scratch.write("notes.txt", "Not a capture at all, but long enough for one.")));
  ASSERT_TRUE(eventually([&] { return !banner("outcome").empty(); }));
  EXPECT_THAT(banner("outcome"), HasSubstr("notes.txt: it is not a Sightline capture"));
  EXPECT_TRUE(timeline().isVisible());
}

TEST_F(AnalyzerWindow, ACancelledLoadNeverArrives) {
  open(SampleCapture{}.bytes());
  const analyzer::DocumentPtr first = window->document();
  window->open(ui::from_path(scratch.write("other.sltrace", SampleCapture{.frames = 5}.bytes())));
  EXPECT_TRUE(shows_label("Loading"));
  // Pressed directly: real input needs the event loop, which would let the load finish.
  for (QPushButton* button : window->findChildren<QPushButton*>()) {
    if (button->text() == "Cancel") button->click();
  }
  EXPECT_TRUE(timeline().isVisible());
  window->export_to(ui::from_path(scratch.file("slower than that load.json")));
  ASSERT_TRUE(eventually([&] { return banner("outcome").starts_with("Exported"); }));
  EXPECT_EQ(window->document(), first);
}

TEST_F(AnalyzerWindow, OpensADroppedFileAndExportsIt) {
  QMimeData data;
  data.setUrls({QUrl::fromLocalFile(ui::from_path(scratch.write("a b#1.sltrace", SampleCapture{}.bytes())))});
  QDragEnterEvent enter({50, 50}, Qt::CopyAction, &data, Qt::LeftButton, {});
  QDropEvent drop({50, 50}, Qt::CopyAction, &data, Qt::LeftButton, {});
  QApplication::sendEvent(window.get(), &enter);
  ASSERT_TRUE(enter.isAccepted());
  QApplication::sendEvent(window.get(), &drop);
  ASSERT_TRUE(eventually([&] { return window->document() != nullptr; }));

  window->export_to(ui::from_path(scratch.file("missing/out.json")));
  ASSERT_TRUE(eventually([&] { return !banner("outcome").starts_with("Exporting"); }));
  EXPECT_THAT(banner("outcome"), testing::StartsWith("Cannot"));
  window->export_to(ui::from_path(scratch.file("out.json")));
  ASSERT_TRUE(eventually([&] { return banner("outcome").starts_with("Exported"); }));
  EXPECT_THAT(contents_of(scratch.file("out.json")), HasSubstr("\"Frame 60\""));
}

TEST_F(AnalyzerWindow, ShowsARealProgramsRenderPassAfterItsSubmit) {
  const std::string capture = scratch.file("cube.sltrace");
  const Outcome cube =
      run({{"vkcube", "--c", "30"}, with(with_layer(environment), {{"SIGHTLINE_OUTPUT", capture}})});
  ASSERT_EQ(cube.status, 0) << cube;
  open(contents_of(capture));
  const SliceRef pass = slices(store(), category::kPass).at(15).ref;
  timeline().show_time(store().time(pass));
  click(pass);
  EXPECT_THAT(details().toStdString(),
              testing::ContainsRegex("Submitted by\nvkQueueSubmit\nSubmit to start\n[0-9]"));
}

TEST(AnalyzerProgram, OpensTheFileThatItIsGivenOrSaysThatThereIsNoDisplay) {
  const ScratchDirectory scratch;
  Command analyzer{
      {product_program("sightline-analyzer"), scratch.write("level.sltrace", SampleCapture{}.bytes())},
      clean_environment(scratch)};
  const Outcome blind = run(analyzer);
  EXPECT_EQ(blind.status, 2);
  EXPECT_THAT(blind.err, HasSubstr("no display"));

  const VirtualDisplay display;
  analyzer.environment["DISPLAY"] = display.name();
  const Child child(analyzer);
  const Command search{{"xdotool", "search", "--name", "level.sltrace"}, analyzer.environment};
  EXPECT_TRUE(wait_until([&] { return run(search).status == 0; })) << child.err();
}

}  // namespace
}  // namespace sightline::test
