#include <QLineEdit>
#include <QListWidget>
#include <QMenu>
#include <QToolButton>

#include "support/slices.h"
#include "timeline/pane_fixture.h"
#include "trace_analyzer/timeline/handles.h"

namespace sightline::test {
namespace {

using testing::ElementsAre;
using testing::StartsWith;

TEST_F(Pane, ThousandsOfTracksOpenFoldedWithTheBusiestProcessFirst) {
  open(phone_document(1000));
  const std::vector<std::string> all = titles();
  EXPECT_THAT(std::vector(all.begin(), all.begin() + 9),
              ElementsAre("Cores", "CPU 0", "Counters", "Frequency", StartsWith("engine"), "Main",
                          "RenderThread", "<i>Worker</i>", StartsWith("daemon0")));
  EXPECT_EQ(all.size(), 8 + 1000);

  click(on_name("daemon1 "));
  ASSERT_TRUE(eventually([&] { return titles().size() == all.size() + 3; }));
  const SliceRef far = slices(store(), {}, "transact").back().ref;
  pane->reveal_slice(far);
  EXPECT_TRUE(scene().shows(far) && scene().plot().contains(centre_of(far)));
  input("key shift+e");
  EXPECT_TRUE(eventually([&] { return titles().size() == all.size() + 3000; }));
  input("key shift+c");
  EXPECT_TRUE(eventually([&] { return titles().size() == 1003; }));
}

TEST_F(Pane, AmongManyThreadsTheBusiestComeFirst) {
  open(game_document({.frames = 5, .worker_threads = 45}));
  EXPECT_EQ(titles().end()[-2], "main 100");
  EXPECT_EQ(titles().back(), "Frame rates");
}

TEST_F(Pane, APinnedTrackStaysInPlaceAndOutlastsTheFilter) {
  open(phone_document(100));
  move_to(on_name("RenderThread"));
  click(analyzer::button_rect(scene(), line("RenderThread"), analyzer::Handle::Kind::kPin).center());
  ASSERT_TRUE(eventually([&] { return titles().front() == "RenderThread"; }));
  const QPoint before = centre_of(in_view("Render"));
  input("click --repeat 5 --delay 1 5");
  ASSERT_TRUE(eventually([&] { return scene().scroll == 300; }));
  EXPECT_EQ(centre_of(in_view("Render")), before);
  click(in_view("Render"));

  input("key ctrl+shift+f");
  input("type DAEMON42");
  input("key space 2 0 BackSpace BackSpace r 1 comma f r e q");
  ASSERT_TRUE(eventually([&] { return pane->state().tracks.filter == "DAEMON42 r1,freq"; }));
  EXPECT_THAT(titles(),
              ElementsAre("RenderThread", "Counters", "Frequency", StartsWith("daemon42"), "binder1"));
  EXPECT_EQ(pane->shown_tracks().size(), 3);
  input("key Escape");
  ASSERT_TRUE(eventually([&] { return pane->state().tracks.filter.empty(); }));
  input("key p");
  EXPECT_TRUE(eventually([&] { return titles().front() == "Cores"; }));
}

TEST_F(Pane, TracksAreReorderedFoldedAndHiddenAndAllOfItIsRestored) {
  const analyzer::DocumentPtr document = phone_document();
  open(document);
  drag(on_name("engine"), on_name("Cores"));
  ASSERT_TRUE(eventually([&] { return titles().front().starts_with("engine"); }));
  click(on_name("Main"));
  input("key ctrl+Down c alt+Down x");
  ASSERT_TRUE(eventually([&] { return titles().at(3) == "Cores"; }));
  EXPECT_EQ(titles().at(1), "RenderThread");
  EXPECT_EQ(line("Main").rows.size(), 1);
  EXPECT_EQ(pane->shown_tracks().size(), store().tracks().size() - 1);
  drag({scene().name_width - 2, 300}, {320, 300});
  input("key plus");
  ASSERT_TRUE(eventually([&] { return scene().name_width == 320 && view().duration() < 600'000'000; }));

  const std::vector<std::string> arranged = titles();
  const Interval time = view();
  open(phone_document(), analyzer::view_state_from_json(view_state_to_json(pane->state())).value());
  EXPECT_EQ(titles(), arranged);
  EXPECT_EQ(line("Main").rows.size(), 1);
  EXPECT_EQ(scene().name_width, 320);
  EXPECT_NEAR(view().start, time.start, 1);
  EXPECT_NEAR(view().end, time.end, 1);
  EXPECT_THAT(find<QToolButton>("Hidden").text().toStdString(), StartsWith("1 Hidden"));
  input("key shift+x");
  EXPECT_TRUE(eventually([&] { return titles().at(3) == "<i>Worker</i>"; }));
}

TEST_F(Pane, TheContextMenuActsOnWhatWasClicked) {
  open(phone_document());
  move_to(centre_of(in_view("Upload")));
  input("click 3");
  ASSERT_TRUE(eventually([&] { return QApplication::activePopupWidget() != nullptr; }));
  EXPECT_EQ(selected_name(), "Upload");
  input("key p");
  EXPECT_TRUE(eventually([&] { return titles().front() == "<i>Worker</i>"; }));
}

TEST_F(Pane, ChoosingCategoriesLeavesTheirTracksAndRevealingASliceBringsItBack) {
  open(phone_document());
  int announced = 0;
  QObject::connect(pane.get(), &analyzer::TimelinePane::filter_changed, [&] { ++announced; });
  const auto& button = find<QToolButton>("Categories");
  click(button.rect().center(), &button);
  ASSERT_TRUE(eventually([&] { return QApplication::activePopupWidget() != nullptr; }));
  const auto& list = find<QListWidget>();
  click(list.visualItemRect(list.item(1)).topLeft() + QPoint(9, 8), list.viewport());
  ASSERT_TRUE(eventually([&] { return pane->state().hidden_categories == std::set<std::string>{"binder"}; }));
  EXPECT_THAT(titles(), testing::Not(testing::Contains(StartsWith("daemon"))));

  input("key shift+Tab g f x Return Escape");
  ASSERT_TRUE(eventually([&] { return announced == 2 && QApplication::activePopupWidget() == nullptr; }));
  EXPECT_THAT(titles(), ElementsAre("Counters", "Frequency", StartsWith("engine"), "RenderThread"));
  EXPECT_EQ(button.text(), "Categories: 1 of 5");

  const SliceRef upload = in_view("Upload");
  EXPECT_FALSE(analyzer::lets_through(pane->shown_names(), store().row(upload).name(upload.index)));
  pane->reveal_slice(upload);
  EXPECT_TRUE(scene().shows(upload));
}

}  // namespace
}  // namespace sightline::test
