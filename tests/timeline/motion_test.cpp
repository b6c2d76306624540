#include <QLabel>
#include <QPointingDevice>
#include <QWheelEvent>

#include "base/os/clock.h"
#include "base/text.h"
#include "timeline/pane_fixture.h"
#include "trace_analyzer/timeline/handles.h"
#include "trace_analyzer/timeline/overview_strip.h"

namespace sightline::test {
namespace {

constexpr QPoint kInPlot(600, 400);
constexpr int kOnRuler = 8;

TEST_F(Pane, HeldKeysMoveTheViewUntilReleased) {
  open(game_document());
  const auto hold = [&](const std::string& key, const std::function<bool(Interval before)>& done) {
    pane->reveal_frame(20);
    const Interval before = view();
    input("keydown " + key);
    EXPECT_TRUE(eventually([&] { return done(before); })) << key;
    input("keyup " + key);
  };
  hold("d", [&](Interval before) { return view().start > before.start + before.duration() / 3; });
  hold("a", [&](Interval before) { return view().end < before.end - before.duration() / 3; });
  hold("s", [&](Interval before) { return view().duration() > before.duration() * 2; });
  hold("w", [&](Interval before) { return view().duration() < before.duration() / 2; });

  // With W still acting, the view would never rest on the whole capture.
  input("key Home");
  const int64_t until = os::monotonic_ns() + 100 * os::kMillisecond;
  ASSERT_TRUE(eventually([&] { return os::monotonic_ns() > until; }));
  EXPECT_GT(view().duration(), store().bounds().duration());
}

TEST_F(Pane, TheWheelZoomsAtThePointerOrScrollsAndADragPans) {
  open(game_document({.frames = 5, .worker_threads = 36}));
  const Interval before = view();
  const int64_t anchor = scene().time_at(kInPlot.x());
  move_to(kInPlot);
  input("click --repeat 3 --delay 1 4");
  ASSERT_TRUE(eventually([&] { return view().duration() < before.duration() / 2; }));
  EXPECT_NEAR(scene().x_of(anchor), kInPlot.x(), 1);

  drag(kInPlot, kInPlot + QPoint(150, -30));
  ASSERT_TRUE(eventually([&] { return std::abs(scene().x_of(anchor) - kInPlot.x() - 150) <= 1; }));
  EXPECT_EQ(scene().scroll, 30);
  EXPECT_EQ(selected_name(), "");
  input("click 7");
  EXPECT_TRUE(eventually([&] { return scene().x_of(anchor) < kInPlot.x() + 140; }));

  move_to({60, 200});
  input("click --repeat 20 --delay 1 5");
  ASSERT_TRUE(eventually([&] { return scene().scroll == scene().most_scroll(); }));
  const SliceRef last{static_cast<TrackId>(store().tracks().size() - 1)};
  pane->reveal_time(store().time(last));
  click(last);
}

// Xvfb has no touchpad, so these events are made here.
TEST_F(Pane, ATouchpadPansByItsPixelsAndPinchesToZoom) {
  open(game_document({.frames = 5, .worker_threads = 36}));
  QWidget* viewport = pane->view().viewport();
  const int64_t anchor = scene().time_at(kInPlot.x());
  const int64_t span = view().duration();
  QWheelEvent slide(kInPlot, viewport->mapToGlobal(kInPlot), {-17, -23}, {-34, -46}, {}, {}, Qt::ScrollUpdate,
                    false);
  QApplication::sendEvent(viewport, &slide);
  EXPECT_NEAR(scene().x_of(anchor), kInPlot.x() - 17, 1);
  EXPECT_EQ(scene().scroll, 23);

  QNativeGestureEvent pinch(Qt::ZoomNativeGesture, QPointingDevice::primaryPointingDevice(), 2, kInPlot,
                            kInPlot, viewport->mapToGlobal(kInPlot), 0.25, {});
  QApplication::sendEvent(viewport, &pinch);
  EXPECT_NEAR(view().duration(), span / 1.25, 2);
}

TEST_F(Pane, ARangeIsDraggedAdjustedSnappedAndFitted) {
  open(game_document());
  int announced = 0;
  QObject::connect(pane.get(), &analyzer::TimelinePane::range_changed, [&] { ++announced; });
  drag({700, kOnRuler}, {500, kOnRuler});
  ASSERT_TRUE(eventually([&] { return announced == 1; }));
  EXPECT_EQ(pane->selected_range(), (Interval{scene().time_at(500), scene().time_at(700)}));
  drag({701, 400}, {800, 400});
  ASSERT_TRUE(eventually([&] { return announced == 2; }));
  EXPECT_EQ(pane->selected_range(), (Interval{scene().time_at(500), scene().time_at(800)}));
  input("key Escape");
  ASSERT_TRUE(eventually([&] { return !pane->selected_range(); }));

  const SliceRef pass = in_view("Shadows");
  input("keydown shift keydown ctrl");
  drag(centre_of(pass) - QPoint(8, 0), centre_of(pass) + QPoint(8, 0));
  input("keyup ctrl keyup shift key f");
  EXPECT_EQ(pane->selected_range(), store().time(pass));
  EXPECT_TRUE(eventually([&] { return scene().rect_of(pass).width() > 0.9 * scene().window.width(); }));
}

TEST_F(Pane, KeysStepThroughSlicesAndAlongArrows) {
  open(phone_document());
  const auto leads_to = [&](const std::string& key, const std::string& name) {
    input("key " + key);
    EXPECT_TRUE(eventually([&] { return selected_name() == name; })) << key << " led to " << selected_name();
    EXPECT_TRUE(scene().plot().contains(centre_of(pane->selected_slice().value()))) << key;
  };
  click(in_view("Tick 8"));
  leads_to("Right", "Tick 9");
  input("key Right");
  EXPECT_TRUE(eventually([&] { return find<QLabel>("timeline_notice").text().contains("last slice"); }));
  leads_to("comma", "Tick 8");
  leads_to("t", "Tick 5");
  leads_to("Down", "Physics");
  leads_to("Down", "Input");
  leads_to("Up Up", "Tick 5");
  leads_to("bracketright", "Render");
  leads_to("bracketright", "Upload");
  leads_to("bracketleft bracketleft", "Tick 5");
  input("key m");
  EXPECT_TRUE(eventually([&] { return pane->selected_range() == Interval{500'000'000, 505'000'000}; }));
}

TEST_F(Pane, KeysAndTheStripLeadToFramesAndTheHistoryLeadsBack) {
  open(game_document());
  const auto leads_to = [&](const std::string& key, const std::string& name) {
    input("key " + key);
    EXPECT_TRUE(eventually([&] { return selected_name() == name; })) << key << " led to " << selected_name();
  };
  leads_to("ctrl+Right", "Frame 46");
  leads_to("shift+h", "Frame 45");
  leads_to("ctrl+Left", "Frame 44");
  leads_to("t", "Frame 31");
  leads_to("h", "Frame 45");
  const analyzer::OverviewStrip& strip = pane->strip();
  click({static_cast<int>(strip.x_of(9.5)), 40}, &strip);
  ASSERT_TRUE(eventually([&] { return selected_name() == "Frame 10"; }));
  EXPECT_NEAR(centre_of(*pane->selected_slice()).x(), scene().plot().center().x(), 2);

  const Interval at_frame = view();
  move_to(kInPlot);
  input("click --repeat 2 --delay 1 4");
  ASSERT_TRUE(eventually([&] { return view().duration() < at_frame.duration() / 1.5; }));
  const Interval zoomed = view();
  input("key alt+Left");
  EXPECT_TRUE(eventually([&] { return view() == at_frame; }));
  leads_to("alt+Left", "Frame 45");
  leads_to("alt+Right alt+Right", "Frame 10");
  EXPECT_TRUE(eventually([&] { return view() == zoomed; }));

  drag({static_cast<int>(strip.x_of(20)), 40}, {static_cast<int>(strip.x_of(30)), 40}, &strip);
  EXPECT_TRUE(eventually([&] { return std::abs(view().duration() - 166'000'000) < 5'000'000; }));
}

TEST_F(Pane, BookmarksAreNamedMovedVisitedAndRemoved) {
  open(game_document());
  const auto flag = [&] { return analyzer::bookmark_rect(scene(), pane->fontMetrics(), 0).center(); };
  move_to(kInPlot);
  input("key b");
  input("type <b>swap</b>");
  input("key Return");
  const analyzer::Bookmark made{scene().time_at(kInPlot.x()), "<b>swap</b>"};
  ASSERT_TRUE(eventually([&] { return pane->state().bookmarks == std::vector{made}; }));
  EXPECT_THAT(tooltip_at(flag()), testing::StartsWith("<b>swap</b>\n"));

  drag(flag(), {900, flag().y()});
  const int64_t moved = scene().time_at(900);
  ASSERT_TRUE(eventually([&] { return pane->state().bookmarks.at(0).time == moved; }));
  pane->reveal_frame(10);
  input("key ctrl+b");
  ASSERT_TRUE(eventually([&] { return std::abs(scene().x_of(moved) - scene().plot().center().x()) <= 2; }));

  move_to(flag());
  input("click --repeat 2 --delay 1 1");
  input("key BackSpace Return");
  EXPECT_TRUE(eventually([&] { return pane->state().bookmarks.empty(); }));
}

}  // namespace
}  // namespace sightline::test
